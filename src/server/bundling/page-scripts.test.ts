import { expect, test } from 'vitest';
import { COUNTER, project } from '../../../test/support/process/dev-project.js';
import { serverHere } from '../../../test/support/process/servers.js';
import { brokenScripts } from './page-scripts.js';

const MAIN = '<script type="module" src="main.js"></script>';
const BUILT = { 'main.js': 'await 1;', 'lib/é.js': '' };

function brokenIn(source: string, built: Record<string, string> = BUILT) {
  const files = Object.entries({ ...built, 'index.html': `<!doctype html>\r\n  ${source}` });
  const page = new Map(files.map(([name, text]) => [name, new TextEncoder().encode(text)]));
  return brokenScripts(page, project({ 'page/app.ts': '' }).pathOf('page'));
}

test.for([
  ['<script src="main.ts"></script>', `"main.ts": the page's script is served as main.js. Write ${MAIN}`],
  ["<SCRIPT type=module data-a='>' SRC=./main.ts?v=1></SCRIPT>", 'is served as main.js'],
  ['<script type="module" src="/main.js"></script>', "leads out of the page's folder"],
  ['<script type="module" src="/src/main.ts"></script>', "leads out of the page's folder"],
  ['<script defer src="main.js"></script>', `it is a module. Write ${MAIN}`],
  ['<script src="app.ts"></script><script src="lib/é.js"></script>', 'Import app.ts from main.ts'],
  ['<script src="app.js"></script>', 'Import app.ts from main.ts'],
  ['<script src="mian.js"></script>', 'has no such file'],
  [MAIN, 'has no main.ts', {}],
] as const)('%s stops its page', ([source, text, built]) => {
  expect(brokenIn(source, built)).toEqual([
    { location: expect.stringMatching(/index\.html:2:3$/), message: expect.stringContaining(text), stopsPage: true },
  ]);
});

test.for([MAIN, '<script type="module">import "./main.js"</script>'])(
  'a page with %s outlives a missing extra',
  (main) => {
    expect(brokenIn(`<script src="extra.js"></script>${main}`)).toMatchObject([{ stopsPage: false }]);
  },
);

test.for([
  MAIN,
  '<script src="lib/%C3%A9.js#a"></script>',
  '<!-- <script src="main.ts"></script> -->',
  `<script>const tag = '<script src="main.ts">';</script>`,
  '<template><script src="main.ts"></script></template>',
  '<script type="text/plain" src="main.ts"></script>',
  '<script data-src="main.ts"></script>',
  '<script src="//127.0.0.1:1/main.ts"></script><script src="/site.js"></script><script src="%"></script>',
  '<base href="/site/"><script src="other.js"></script>',
])('%s is let be', (source) => {
  expect(brokenIn(source)).toEqual([]);
});

test('a main.js that needs no module may be loaded without one', () => {
  expect(brokenIn('<script src="main.js"></script>', { 'main.js': 'alert(1)' })).toEqual([]);
});

test('a server starts with a page that cannot run, and tells its log and the page why', async () => {
  const { pathOf } = project({ ...COUNTER, 'page/index.html': '<script src="main.ts"></script><p>Connecting…' });
  const server = await serverHere({ games: [pathOf('.')], demo: false });
  expect(server.log()).toContain('index.html:1:1: The page cannot load the script "main.ts"');
  expect(await (await fetch(`${server.url}/games/counter/`)).text()).toMatch(/role="alert".*Write &lt;script type=/);
});
