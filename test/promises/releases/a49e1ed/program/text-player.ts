import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

/** Signs in to the text lobby, joins a world, and sends it one datagram. Returns the reply. */
export async function lookByText(port: number, name: string, password: string, world: number): Promise<string> {
  const [tcp, udp] = [connect(port, '127.0.0.1'), createSocket('udp4')];
  try {
    const lines = createInterface(tcp)[Symbol.asyncIterator]();
    const id = (await lines.next()).value.slice('id '.length);
    tcp.write('token\n');
    const token = (await lines.next()).value.slice('token '.length);
    // The id binds the address. The challenge that the token brings shows that this is done.
    for (const datagram of [id, token]) udp.send(`${datagram}\n`, port, '127.0.0.1');
    await once(udp, 'message');
    tcp.write(`auth ${name} ${password}\njoin ${world}\n`);
    const replies = [(await lines.next()).value, (await lines.next()).value];
    if (replies.some((reply) => reply !== 'ok')) throw new Error(`The text lobby answers ${replies}`);
    udp.send('look\n', port, '127.0.0.1');
    return String((await once(udp, 'message'))[0]);
  } finally {
    tcp.destroy();
    udp.close();
  }
}
