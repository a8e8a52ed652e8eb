import { ROOT } from './root.js';

async function call<Result>(path: string, token: string | undefined, request?: RequestInit): Promise<Result> {
  const response = await fetch(`${ROOT}api${path}`, {
    ...request,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => Promise.reject(new Error('The server cannot be reached')));
  const body = response.status === 204 ? undefined : await response.json();
  if (response.ok) return body;
  throw Object.assign(new Error(body.error.message), { code: body.error.code });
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
