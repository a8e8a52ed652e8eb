/** Calls a server's JSON API, as in `api('POST /guests', {})`. A body that is text is sent as it is. */
export function apiOf(server: { url: string }, token?: string) {
  return async (route: string, given?: unknown) => {
    const [method, path] = route.split(' ');
    const response = await fetch(`${server.url}/api${path}`, {
      method,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body: typeof given === 'object' ? JSON.stringify(given) : (given as string),
    });
    const text = await response.text();
    const body = text ? JSON.parse(text) : undefined;
    return { status: response.status, body, code: body?.error?.code };
  };
}

/** The API as a new guest calls it. */
export async function guestApi(server: { url: string }) {
  const { token, account } = (await apiOf(server)('POST /guests')).body;
  return Object.assign(apiOf(server, token), { token, account });
}
