import { readFile } from 'node:fs/promises';
import type { DataFolder } from '../store/data-folder.js';

export class NoServer extends Error {}

/** Sends a command to the server that has a data folder open, and returns its answer. */
export async function askServer<Answer>(folder: DataFolder, command: string, body: object = {}): Promise<Answer> {
  let answer: Answer & { error?: string; detail?: string };
  try {
    const { url, secret } = JSON.parse(await readFile(folder.control, 'utf8'));
    const request = { method: 'POST', headers: { Authorization: `Bearer ${secret}` }, body: JSON.stringify(body) };
    const response = await fetch(`${url}/control/${command}`, request);
    if (response.status === 401) throw new Error('Another server has the port');
    answer = (await response.json()) as typeof answer;
  } catch {
    throw new NoServer(
      `No server is running on ${folder.path}. Name the server's folder with --data, or its settings with --config`,
    );
  }
  if (answer.error !== undefined) throw Object.assign(new Error(answer.error), { detail: answer.detail });
  return answer;
}

/** Nothing if no server runs on the folder. `database` names its PostgreSQL database, if it has one. */
export function storageOfServer(folder: DataFolder): Promise<{ database?: string } | undefined> {
  return askServer<{ database?: string }>(folder, 'storage').catch((error) => {
    if (!(error instanceof NoServer)) throw error;
    return undefined;
  });
}
