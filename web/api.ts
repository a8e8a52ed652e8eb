import { element } from './element.js';
import { ROOT } from './root.js';

/** A browser may ask where to save a file before it reads it. */
const SAVE_MS = 60_000;

async function answerTo(path: string, token: string | undefined, request?: RequestInit): Promise<Response> {
  const response = await fetch(`${ROOT}api${path}`, {
    ...request,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => Promise.reject(new Error('The server cannot be reached')));
  if (response.ok) return response;
  const { error } = await response.json();
  throw Object.assign(new Error(error.message), { code: error.code });
}

async function call<Result>(path: string, token: string | undefined, request?: RequestInit): Promise<Result> {
  const response = await answerTo(path, token, request);
  return response.status === 204 ? (undefined as Result) : response.json();
}

/** Reads from the JSON API, as the account of `token` if there is one. It fails with the server's own message. */
export function fromApi<Result>(
  path: string,
  token: string | undefined,
  query: Record<string, string | number | null | undefined> = {},
): Promise<Result> {
  const given = Object.entries(query).flatMap(([name, value]) => ((value ?? '') === '' ? [] : [[name, String(value)]]));
  return call(`${path}?${new URLSearchParams(given)}`, token);
}

/** Like `fromApi`, for a route such as `POST /guests`. */
export function toApi<Result>(route: string, token: string | undefined, body?: object): Promise<Result> {
  const [method, path] = route.split(' ');
  return call(path, token, { method, body: JSON.stringify(body) });
}

/** Has the browser save what a route answers, which a link cannot do with a token. */
export async function saveFromApi(path: string, token: string | undefined, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await answerTo(path, token)).blob());
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVE_MS);
}
