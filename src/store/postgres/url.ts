export const isPostgresUrl = (text: string): boolean => /^postgres(ql)?:\/\//i.test(text);

/** What is wrong with a database's URL, if anything. It never quotes the URL, which may hold a password. */
export function faultOfUrl(text: string): string | undefined {
  if (!isPostgresUrl(text)) return 'must be a URL such as postgres://user:password@host:5432/database';
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // A password with a bare / ? or # ends the host early, and the rest of it would be shown as the database's name.
  if (url && !text.includes('#') && !(url.pathname + url.search).includes('@')) return undefined;
  return 'is not a valid URL. Check its host and port, and percent-encode any / ? # or @ in the user and password';
}

/** A database's URL without its user, password and parameters, for logs and errors. */
export function nameOfUrl(text: string): string {
  if (faultOfUrl(text)) return 'the database';
  const { protocol, host, pathname } = new URL(text);
  return `${protocol}//${host}${pathname}`;
}
