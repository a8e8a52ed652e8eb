// Has a crowd of the SDK's own clients, with its default settings, ask to play within a few seconds.
import { setTimeout as pause } from 'node:timers/promises';
import { connect } from '../../dist/client/node.js';
import { quantile } from './lobby.js';

const CLIENTS = 1000;
const WITHIN_MS = 5000;

function tally(names) {
  const counts = {};
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

export default async function rush({ url, seconds }) {
  const sessions = [];
  const waits = [];
  async function arrive(_, index) {
    await pause((WITHIN_MS * index) / CLIENTS);
    const began = performance.now();
    const session = await connect(url);
    await session.play('arena');
    waits.push(performance.now() - began);
    sessions.push(session);
  }
  const settled = await Promise.allSettled(Array.from({ length: CLIENTS }, arrive));
  await pause(seconds * 1000);
  return {
    clients: CLIENTS,
    outcomes: tally(settled.map(({ reason }) => (reason ? (reason.code ?? reason.message) : 'seated'))),
    seatedMs: { p50: quantile(waits, 0.5), worst: quantile(waits, 1) },
    links: tally(sessions.map(({ status, stats }) => (status === 'connected' ? stats.link : status))),
  };
}
