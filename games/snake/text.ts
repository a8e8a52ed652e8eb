import type { State, TextMode } from 'tickwell';
import { CommandIds } from './command-ids.js';
import { type Direction, HEIGHT, type snake, WIDTH } from './game.js';

const COMMAND = /^(?:(\d{1,15})\s+)?(up|down|left|right|state)$/;

export function drawBoard({ globals, walls, body }: State<typeof snake>): string {
  const squares = new Array<string>(WIDTH * HEIGHT).fill(' ');
  squares[globals.food] = '$';
  for (const { square } of walls) squares[square] = '+';
  for (const { square } of body) squares[square] = '*';
  return Array.from({ length: HEIGHT }, (_, y) => `${squares.slice(y * WIDTH, (y + 1) * WIDTH).join('')}\n`).join('');
}

export const text: TextMode<typeof snake> = {
  idleMs: 5000,
  open(client) {
    const ids = new CommandIds(client.log);
    const sendBoard = (): void => client.write(drawBoard(client.view()));
    return {
      receive(datagram) {
        for (const line of datagram.split(/[\r\n]/)) {
          const [, id, command] = COMMAND.exec(line.trim()) ?? [];
          if (!command || (id && !ids.isNew(Number(id)))) continue;
          if (command === 'state') sendBoard();
          else client.send('turn', { direction: command as Direction });
        }
      },
      update() {
        sendBoard();
        ids.moved();
      },
      close: () => ids.report(),
    };
  },
};
