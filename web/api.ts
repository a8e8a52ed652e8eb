import { ROOT } from './root.js';

/** Reads from the JSON API, as the account of `token` if there is one. It fails with the server's own message. */
export async function fromApi<Result>(
  path: string,
  token: string | undefined,
  query: Record<string, string | number | null | undefined> = {},
): Promise<Result> {
  const given = Object.entries(query).flatMap(([name, value]) => ((value ?? '') === '' ? [] : [[name, String(value)]]));
  const response = await fetch(`${ROOT}api${path}?${new URLSearchParams(given)}`, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => Promise.reject(new Error('The server cannot be reached')));
  const body = await response.json();
  if (response.ok) return body;
  throw new Error(body.error.message);
}
