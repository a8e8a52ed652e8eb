import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** Makes a certificate for 127.0.0.1 in a folder, and returns its path and its key's. */
export function certificateIn(folder) {
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(folder, name));
  const newKey = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', key];
  const name = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const { status, stderr } = spawnSync('openssl', ['req', '-x509', ...newKey, ...name, '-out', cert]);
  if (status !== 0) throw new Error(`A load over TLS needs the program openssl. ${stderr ?? ''}`);
  return { cert, key };
}
