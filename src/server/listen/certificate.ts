import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { type Settings, StartError } from '../settings/settings.js';

/** What `node:tls` takes. */
export interface Certificate {
  readonly cert: Buffer;
  readonly key: Buffer;
}

function readPem<Parsed>(path: string, what: string, parse: (pem: Buffer) => Parsed): [Buffer, Parsed] {
  let pem: Buffer;
  try {
    pem = readFileSync(path);
  } catch (error) {
    throw new StartError(`Cannot read the TLS ${what} ${path}. ${(error as Error).message.split(',')[0]}`);
  }
  try {
    return [pem, parse(pem)];
  } catch {
    throw new StartError(`${path} holds no TLS ${what}. It must be PEM, with no passphrase`);
  }
}

/** Reads the certificate and key that the settings name, if they do, and checks that they can be served together. */
export function readCertificate({ tlsCert, tlsKey }: Pick<Settings, 'tlsCert' | 'tlsKey'>): Certificate | undefined {
  if (!tlsCert || !tlsKey) return undefined;
  const [cert, leaf] = readPem(tlsCert, 'certificate', (pem) => new X509Certificate(pem));
  const [key, privateKey] = readPem(tlsKey, 'key', (pem) => createPrivateKey({ key: pem, passphrase: '' }));
  if (!leaf.checkPrivateKey(privateKey)) throw new StartError(`${tlsKey} is not the key of the certificate ${tlsCert}`);
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw new StartError(`Cannot use the TLS certificate ${tlsCert}: ${(error as Error).message}`);
  }
  return { cert, key };
}

/** One line for the log. A certificate that has run out is served all the same, since stopping would not renew it. */
export function describeCertificate({ cert }: Certificate, now: Date): [level: 'info' | 'warn', message: string] {
  const { subjectAltName, subject = 'no name', validTo } = new X509Certificate(cert);
  const names = subjectAltName?.replace(/(DNS|IP Address):/g, '') ?? subject.replaceAll('\n', ', ');
  const end = new Date(validTo);
  const day = end.toISOString().slice(0, 10);
  if (end < now) return ['warn', `The TLS certificate for ${names} ran out on ${day}. Clients will refuse it`];
  return ['info', `TLS with a certificate for ${names}, valid until ${day}`];
}
