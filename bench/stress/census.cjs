// Loaded into the server, and through NODE_OPTIONS into its hosts and its store's thread. Each counts what it holds
// when the file `ask` is written.
const { readdirSync, readFileSync, watch, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { getHeapSpaceStatistics, setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');
const { isMainThread, workerData } = require('node:worker_threads');

const folder = process.env.CENSUS_FOLDER;
const role = isMainThread ? (process.send ? 'host' : 'server') : 'store';

function count() {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  collect();
  collect();
  const resources = process.getActiveResourcesInfo();
  const data = getHeapSpaceStatistics().filter(({ space_name }) => !space_name.includes('code'));
  const heap = data.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().arrayBuffers);
  if (!isMainThread) return { heap };
  const timers = resources.filter((kind) => kind === 'Timeout').length;
  const sockets = resources.filter((kind) => /^(TCPSocket|UDP)Wrap$/.test(kind)).length;
  return { heap, timers, sockets, files: readdirSync('/dev/fd').length, rss: process.memoryUsage.rss() };
}

// A host's watchdog has a thread too, which holds nothing.
if (isMainThread || !workerData?.activity) {
  const path = join(folder, `${role} ${process.pid}`);
  let answered = '';
  writeFileSync(path, '');
  watch(join(folder, 'ask'), () => {
    const asked = readFileSync(join(folder, 'ask'), 'utf8');
    if (!asked || asked === answered) return;
    answered = asked;
    writeFileSync(path, `${JSON.stringify(count())}\n${asked}`);
  }).unref();
}
