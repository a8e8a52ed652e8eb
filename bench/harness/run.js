import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { certificateIn } from './certificate.js';
import { Stage } from './processes.js';

/** The time that a run has beyond its warm-up and window, for starting, joining and checking. */
const SPARE_SECONDS = 90;
const SHOWN_FAULTS = 5;

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const tail = ({ output }) => output.trim().split('\n').slice(-12).join('\n');

/** A client's state differs from the server's. */
export class WrongState extends Error {}

function profiling(stage, folder, name) {
  const profile = { signals: join(stage.folder, 'signals'), prefix: resolve(folder, name) };
  mkdirSync(profile.signals);
  mkdirSync(folder, { recursive: true });
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(beside('profiler.cjs'))}`;
  return { profile, env: { NODE_OPTIONS, BENCH_PROFILE: JSON.stringify(profile) } };
}

function urlOf(server) {
  return new Promise((found) => {
    server.stdout.on('data', function look() {
      const [, url] = /(https?:\/\/127\.0\.0\.1:\d+)\//.exec(server.output) ?? [];
      if (!url) return;
      server.stdout.off('data', look);
      found(url);
    });
  });
}

/** Starts a server, runs a script of clients/ against it in another process, and returns that script's result. */
export async function runScript(script, server, given, settings) {
  const { node, cli, cores, warmup, seconds, run = 1 } = settings;
  const name = `${given.name}-${server.name}`;
  const limit = warmup + seconds + SPARE_SECONDS;
  const stage = new Stage();
  let timer;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`Not finished after ${limit} s`)), limit * 1000);
  });
  const death = (child, what) =>
    child.ended.then(([code, signal]) =>
      Promise.reject(new Error(`The ${what} ended (${signal ?? code})\n${tail(child)}`)),
    );
  try {
    const load = given.tls ? { ...given, tls: certificateIn(stage.folder) } : given;
    const { profile, env } = settings.profile ? profiling(stage, settings.profile, `${name}-${run}`) : {};
    const serving = stage.start([node.path, ...server.args(load, stage.folder, cli)], { core: cores?.server, env });
    const stopped = Promise.race([late, death(serving, 'server')]);
    const url = await Promise.race([urlOf(serving), stopped]);
    const { client, link, hasState } = server;
    const job = { script, client, link, hasState, load, url, warmup, seconds, profile };
    const clients = stage.start(
      [node.path, beside('../clients/main.js'), JSON.stringify({ ...job, group: serving.pid, folder: stage.folder })],
      { core: cores?.clients, ipc: true, env: load.tls && { NODE_EXTRA_CA_CERTS: load.tls.cert } },
    );
    const [{ result, error }] = await Promise.race([
      once(clients, 'message'),
      stopped,
      death(clients, 'client process'),
    ]);
    if (error !== undefined) throw new Error(`${error}\nThe server's last lines:\n${tail(serving)}`);
    return result;
  } catch (error) {
    throw new Error(`${server.name} on ${given.name}: ${error.message}`);
  } finally {
    clearTimeout(timer);
    await stage.end();
  }
}

/** One checked measurement of one load on one server. */
export async function measure(server, load, settings) {
  const { faults, ...result } = await runScript('play', server, load, settings);
  if (!faults.length) return { ...result, wrongStates: 0 };
  const heading = `${server.name} on ${load.name} failed the state check, with ${faults.length} faults:`;
  const text = [heading, ...faults.slice(0, SHOWN_FAULTS)].join('\n  ');
  if (!server.mayBeWrong?.(load)) throw new WrongState(text);
  console.error(text);
  return { ...result, wrongStates: 1 };
}
