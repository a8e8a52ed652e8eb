/** Makes a request such as `POST /api/guests`, and follows no redirect. */
export async function request(url: string, route: string, token?: string, given?: object) {
  const [method, path] = route.split(' ');
  const response = await fetch(url + path, {
    method,
    redirect: 'manual',
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: given && JSON.stringify(given),
  });
  const type = response.headers.get('Content-Type')?.split(';')[0];
  const text = await response.text();
  return { status: response.status, type, body: type === 'application/json' ? JSON.parse(text) : text };
}
