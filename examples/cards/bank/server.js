// @ts-check
// A stand-in for a wallet service of your own. It knows nothing of Tickwell, and forgets all when it stops.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const OPENING_CHIPS = 100;
const MAX_BODY_BYTES = 4096;
const MAX_KEYS = 100_000;

/** @typedef {{ account: number, chips: number }} Payment */

/** @param {import('node:http').IncomingMessage} request @returns {Promise<Payment[] | undefined>} */
async function paymentsIn(request) {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) return undefined;
  const body = /** @type {{ payments?: Payment[] } | undefined} */ (await json(request).catch(() => undefined));
  const fits = (/** @type {Payment} */ payment) => [payment?.account, payment?.chips].every(Number.isSafeInteger);
  return Array.isArray(body?.payments) && body.payments.every(fits) ? body.payments : undefined;
}

/** Listens on loopback. Port 0 takes any free one. @param {number} port */
export async function startBank(port) {
  /** @type {Map<number, number>} */
  const accounts = new Map();
  /** The idempotency keys of the newest settlements. */
  const settled = new Set();
  const balanceOf = (/** @type {number} */ account) => ({ account, chips: accounts.get(account) ?? OPENING_CHIPS });

  /** @param {import('node:http').IncomingMessage} request @returns {Promise<[number, object]>} */
  async function answer(request) {
    const route = `${request.method} ${request.url}`;
    const [, account] = /^GET \/accounts\/(\d{1,15})$/.exec(route) ?? [];
    if (account) return [200, balanceOf(Number(account))];
    if (route !== 'POST /settlements') return [404, { error: 'Use GET /accounts/<id> or POST /settlements' }];

    const key = request.headers['idempotency-key'];
    const payments = await paymentsIn(request);
    if (!key || !payments)
      return [400, { error: 'Send an Idempotency-Key, and { payments: [{ account, chips }] } in at most 4 KB' }];
    if (!settled.has(key))
      for (const { account, chips } of payments) accounts.set(account, balanceOf(account).chips + chips);
    if (settled.add(key).size > MAX_KEYS) settled.delete(settled.values().next().value);
    return [200, { balances: payments.map(({ account }) => balanceOf(account)) }];
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}`, close: () => void server.close().closeAllConnections() };
}
