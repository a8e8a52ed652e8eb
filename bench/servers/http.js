import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';

/** A peer's load. With TLS, `tls` has the paths of a certificate and its key. */
export const load = JSON.parse(process.argv[2]);

export const http = load.tls
  ? createSecureServer({ cert: readFileSync(load.tls.cert), key: readFileSync(load.tls.key) })
  : createServer();

export const announce = () =>
  console.log(`Listening at ${load.tls ? 'https' : 'http'}://127.0.0.1:${http.address().port}/`);
