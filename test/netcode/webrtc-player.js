// Plays three rounds with the SDK's links for browsers, over a data channel of node-datachannel, and prints them.
// It has a process of its own, since that library's threads do not end when it is done.
import { setTimeout as pause } from 'node:timers/promises';
import { RTCPeerConnection } from 'node-datachannel/polyfill';
import { WebSocket } from 'ws';
import { connectWith } from '../../dist/client/connect.js';
import { webRtcLinks } from '../../dist/client/connection/webrtc-links.js';

globalThis.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(config) {
    super({ ...config, bindAddress: '127.0.0.1' });
  }
};

const platform = { newWebSocket: (url) => new WebSocket(url), linksTo: () => webRtcLinks };
const session = await connectWith(platform, process.argv[2]);
const seat = await session.play('rps');
const hands = [];
seat.onEvent('round', ({ player }) => hands.push(player));
do {
  while (session.stats.link !== 'webrtc') await pause(10);
  hands.length = 0;
  for (const hand of ['rock', 'paper', 'scissors']) await seat.send('play', { hand });
  // On a busy machine, play may fall back to the socket for a moment.
} while (session.stats.link !== 'webrtc');
console.log(JSON.stringify(hands));
