import { Worker } from 'node:worker_threads';

// A timeout is a timer, so it cannot end a test that never returns to the event loop.

const STALL_SECONDS = Number(process.env.STALL_SECONDS ?? 300);

const WATCH = `
  const { workerData: life, parentPort } = require('node:worker_threads');
  const say = (text) => require('node:fs').writeSync(2, text + '\\n');
  let [last, seconds, file] = [-1, 0, ''];
  parentPort.on('message', (next) => (file = next));
  setInterval(() => {
    seconds = last === life[0] ? seconds + 1 : 0;
    last = life[0];
    // Native code cannot be paused, so the stack is not waited for.
    if (seconds > ${STALL_SECONDS} + 2) process.kill(process.pid, 'SIGKILL');
    if (seconds !== ${STALL_SECONDS}) return;
    say(file + ' has stalled for ' + seconds + ' s' + (life[1] < 0 ? '' : ', at input ' + life[1]));
    const session = new (require('node:inspector').Session)();
    const scripts = {};
    session.connectToMainThread();
    session.on('Debugger.scriptParsed', ({ params }) => (scripts[params.scriptId] = params.url));
    session.on('Debugger.paused', ({ params }) => {
      for (const { functionName, location } of params.callFrames)
        say('    at ' + functionName + ' (' + scripts[location.scriptId] + ')');
    });
    session.post('Debugger.enable');
    session.post('Debugger.pause');
  }, 1000);`;

/** A count of the signs of life, and the number of the input that a fuzzer is at. */
const life = new Int32Array(new SharedArrayBuffer(8));

/** Says that the test goes on, though it may not be letting timers run. */
export function showLife(input = -1) {
  life[0]++;
  life[1] = input;
}

setInterval(() => life[0]++, 1000).unref();
const watch = new Worker(WATCH, { eval: true, execArgv: [], workerData: life });
watch.unref();

/** Names the file that is blamed for a stall from now on. */
export function watchFile(path: string) {
  showLife();
  watch.postMessage(path);
}
