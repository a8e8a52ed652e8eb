import type { IncomingMessage, ServerResponse } from 'node:http';
import { html } from 'hono/html';
import type { LimitHit } from '../../lobby/limits/limits.js';

/** A page that was turned away asks again after this long, and up to as long again, so that not all do in one moment. */
const REFRESH_SECONDS = 3;

export const retryAfter = ({ waitMs }: Pick<LimitHit, 'waitMs'>): Record<string, string> =>
  waitMs ? { 'Retry-After': String(Math.ceil(waitMs / 1000)) } : {};

const waitingPage = (message: string): string =>
  String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark">
<link rel="icon" href="data:,">
<title>The server is busy</title>
<body style="margin: 20vh 24px; font-family: system-ui, sans-serif; text-align: center">
<h1>The server is busy</h1>
<p>This page will try again in a few seconds.</p>
<p><small>${message}</small></p>
`);

/** Answers a request that is over a limit: with a page for a browser that wants one, and otherwise as the API does. */
export function refuseRequest({ url = '', headers }: IncomingMessage, response: ServerResponse, hit: LimitHit): void {
  const { code, message } = hit;
  // Some HTTP libraries ask for HTML whatever they call.
  const wantsPage = headers.accept?.includes('text/html') && !url.includes('/api/');
  const refresh = String(Math.round(REFRESH_SECONDS * (1 + Math.random())));
  response.writeHead(code === 'busy' ? 503 : 429, {
    ...(wantsPage ? { 'Content-Type': 'text/html', Refresh: refresh } : { 'Content-Type': 'application/json' }),
    'Access-Control-Allow-Origin': '*',
    Connection: 'close',
    ...retryAfter(hit),
  });
  response.end(wantsPage ? waitingPage(message) : JSON.stringify({ error: { code, message } }));
}
