import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import type { Level } from 'tickwell';
import { MAX_TILES, type Shooter, TEAMS } from './game.js';
import { FLOOR, SPAWN, WALL } from './tiles.js';

const KINDS = [WALL, FLOOR, ...Object.values(SPAWN)];

/** Reads a drawing of a level. Blank lines and the spaces around a line do not count. */
export function parseLevel(bytes: Buffer, file: string): Level<Shooter> {
  if (!isUtf8(bytes)) throw new Error(`${file} is not UTF-8. Save it in that encoding`);
  const tiles: string[] = [];
  for (const [index, written] of bytes
    .toString()
    .split(/\r\n?|\n/)
    .entries()) {
    const line = written.trim();
    if (!line) continue;
    const where = `${file}, line ${index + 1}`;
    const odd = [...line].find((tile) => !KINDS.includes(tile));
    if (odd) throw new Error(`${where}: ${JSON.stringify(odd)} is no tile. Use one of ${KINDS.join(' ')}`);
    if (line.length > MAX_TILES || tiles.push(line) > MAX_TILES)
      throw new Error(`${where}: a level has at most ${MAX_TILES} by ${MAX_TILES} tiles`);
    if (line.length !== tiles[0].length)
      throw new Error(`${where} has ${line.length} tiles, and the first has ${tiles[0].length}. Make them equal`);
  }
  for (const team of TEAMS) {
    if (!tiles.some((line) => line.includes(SPAWN[team])))
      throw new Error(`${file} has no place for ${team} to start. Mark one with ${SPAWN[team]}`);
  }
  return { tiles };
}

export async function loadLevel(name: string): Promise<Level<Shooter>> {
  const file = `levels/${name}.txt`;
  return parseLevel(await readFile(new URL(file, import.meta.url)), file);
}
