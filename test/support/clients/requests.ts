import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest, type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { type ClientOptions, WebSocket } from 'ws';

// Unlike `fetch` and the SDK, these can choose their certificates, their own address and any header.

export async function requested(url: string, options: RequestOptions = {}) {
  const request = url.startsWith('https:') ? httpsRequest : httpRequest;
  const [response] = await once(request(url, { agent: false, ...options }).end(), 'response');
  return { status: response.statusCode, text: await text(response) };
}

/** The status with which a server answers a request for the SDK's WebSocket. */
export function upgradeStatus(url: string, options: ClientOptions = {}) {
  const socket = new WebSocket(`${url}/ws`, options);
  return new Promise<number>((resolve, reject) => {
    socket.on('open', () => resolve(101));
    socket.on('unexpected-response', (_request, { statusCode }) => resolve(statusCode)).on('error', reject);
  }).finally(() => socket.terminate());
}
