import type { State, TextMode } from 'tickwell';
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
    let lastId: number | undefined;
    let received = 0;
    let lost = 0;
    const sendBoard = (): void => client.write(drawBoard(client.view()));

    /** Clients repeat a command to beat loss. An id that never came is a command that was lost all the same. */
    function isNew(id: number): boolean {
      if (lastId !== undefined && id <= lastId) return false;
      const gap = id - (lastId ?? id - 1) - 1;
      lastId = id;
      received++;
      lost += gap;
      if (gap)
        client.log(
          `packet loss: ${lost} of ${lost + received} commands (${Math.round((100 * lost) / (lost + received))}%)`,
        );
      return true;
    }

    return {
      receive(datagram) {
        for (const line of datagram.split('\n')) {
          const [, id, command] = COMMAND.exec(line.trim()) ?? [];
          if (!command || (id && !isNew(Number(id)))) continue;
          if (command === 'state') sendBoard();
          else client.send('turn', { direction: command as Direction });
        }
      },
      update: sendBoard,
    };
  },
};
