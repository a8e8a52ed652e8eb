// With --profile, Node loads this into every process and worker thread of a server.
const { watch, writeFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { basename, dirname, join } = require('node:path');
const { threadId } = require('node:worker_threads');

const { signals, prefix } = JSON.parse(process.env.BENCH_PROFILE);
const id = `${process.pid}-${threadId}`;
const session = new Session();
const done = new Set();

/** `…/host/main.js` is called `host-main`. */
const nameOf = (script) => `${basename(dirname(script))}-${basename(script, '.js')}`;

function handle(order) {
  if (order === 'start') {
    session.connect();
    session.post('Profiler.enable');
    session.post('Profiler.start');
  } else {
    session.post('Profiler.stop', (_, { profile }) =>
      writeFileSync(`${prefix}-${nameOf(process.argv[1])}.cpuprofile`, JSON.stringify(profile)),
    );
  }
  writeFileSync(join(signals, `did-${order}-${id}`), '');
}

writeFileSync(join(signals, `thread-${id}`), '');
watch(signals, { persistent: false }, (_, name) => {
  if (!['start', 'stop'].includes(name) || done.has(name)) return;
  done.add(name);
  handle(name);
});
