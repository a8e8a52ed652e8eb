import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { until } from '../until.js';
import { scratchFolder, tickwellIn } from './servers.js';

export const COUNTER = {
  'game.ts': `import { defineGame, t } from 'tickwell';
export const counter = defineGame({
  id: 'counter',
  name: 'Counter',
  seats: { max: 4, holdMs: 0 },
  globals: {
    count: t.int(),
  },
  inputs: { add: {} },
});
`,
  'rules.ts': `import { counter } from './game.js';
import { amount } from './lib/amount.js';
export default counter.rules({
  on: {
    add(world) {
      world.globals.count += amount();
    },
  },
});
`,
  'lib/amount.ts': 'export function amount(): number {\n  return 1;\n}\n',
  'page/index.html':
    '<!doctype html><head><link rel="icon" href="data:,"><script type="module" src="main.js"></script></head><h1>First</h1><button>Add</button><p></p>',
  'page/main.ts': `import { connect } from 'tickwell/client';
import { counter } from '../game.js';
const seat = await (await connect(location.origin)).play(counter);
document.querySelector('button').onclick = () => seat.send('add');
seat.onFrame(() => {
  document.querySelector('p').textContent = \`World \${seat.world}, player \${seat.player}, count \${seat.state.globals.count}\`;
});
`,
};

/** The counter, in which a count of 2 sets off a timer that throws at `rules.ts:4:29`. */
export const PAUSING = {
  ...COUNTER,
  'game.ts': COUNTER['game.ts'].replace('  inputs:', '  timers: { ring: {} },\n  inputs:'),
  'rules.ts': COUNTER['rules.ts']
    .replace('  on: {', '  onTimer: { ring() { throw new Error("Typo"); } },\n  on: {')
    .replace('amount();', "amount();\n      if (world.globals.count === 2) world.timers.set('ring', { afterMs: 1 });"),
};

/** An author's folder, with a name that has to be escaped in a URL. */
export function project(files: Record<string, string> = COUNTER) {
  const folder = join(scratchFolder(), 'mon jeu (été)');
  const pathOf = (name: string) => join(folder, name);

  /** Saves as many editors do: to another name, which then replaces the file. */
  function save(name: string, text: string) {
    mkdirSync(dirname(pathOf(name)), { recursive: true });
    writeFileSync(pathOf(`${name}~`), text);
    renameSync(pathOf(`${name}~`), pathOf(name));
  }

  function edit(name: string, from: string, to: string) {
    const text = readFileSync(pathOf(name), 'utf8');
    if (!text.includes(from)) throw new Error(`${name} has no ${from}`);
    save(name, text.replace(from, to));
  }

  async function start(...flags: string[]) {
    const run = tickwellIn(folder, 'dev', '--port', '0', '--http-port', '0', ...flags);
    let read = 0;
    /** Waits for a text that is printed after the last one waited for. */
    async function prints(text: string) {
      await until(() => run.log().includes(text, read), 30_000).catch(() => {
        throw new Error(`tickwell dev has not printed "${text}" in:\n${run.log().slice(read)}`);
      });
      read = run.log().indexOf(text, read) + text.length;
    }
    await prints('Watching for changes');
    return { ...run, prints, url: / at (http:\S+)\//.exec(run.log())[1] };
  }

  for (const [name, text] of Object.entries(files)) save(name, text);
  return { pathOf, save, edit, start };
}
