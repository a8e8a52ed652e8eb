import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { needProgram } from './programs.js';
import { scratchFolder } from './servers.js';

/** A new self-signed certificate for loopback, as `fullchain.pem` and `privkey.pem` in a folder. */
export function certificate(context: TestContext, folder = scratchFolder()) {
  const [tlsCert, tlsKey] = [join(folder, 'fullchain.pem'), join(folder, 'privkey.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost -addext';
  const names = 'subjectAltName=DNS:localhost,IP:127.0.0.1,IP:::1';
  const args = [...request.split(' '), names, '-out', tlsCert, '-keyout', tlsKey];
  execFileSync(needProgram(context, 'openssl'), args, { stdio: 'pipe' });
  return { folder, files: { tlsCert, tlsKey }, ca: readFileSync(tlsCert) };
}
