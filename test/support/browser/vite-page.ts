import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'vite';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../../src/base/package-paths.js';
import { project } from '../process/dev-project.js';

/**
 * The game Taps under `tickwell dev`, with its page served by Vite in front of it. With `render`, a module's export of
 * that name fills the page on the server.
 */
export async function vitePage(files: Record<string, string>, plugins, render?: string) {
  const author = project({
    'game.ts': readFileSync(packagePath('test/fixtures/taps.ts'), 'utf8'),
    'package.json': '{ "type": "module" }',
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`ui/${name}`, text])),
  });
  mkdirSync(author.pathOf('node_modules'));
  for (const name of ['react', 'react-dom', 'vue', 'svelte'])
    symlinkSync(packagePath(`node_modules/${name}`), author.pathOf(`node_modules/${name}`));
  symlinkSync(packagePath('.'), author.pathOf('node_modules/tickwell'));
  const tickwell = await author.start();

  const http = createHttpServer();
  const vite = await createServer({
    configFile: false,
    root: author.pathOf('ui'),
    mode: 'development',
    appType: 'custom',
    logLevel: 'silent',
    plugins,
    // A package that Vite found only while a page loads would make it bundle all again, and fail that page's requests.
    optimizeDeps: { noDiscovery: true, include: ['react-dom/client'] },
    ssr: { external: ['tickwell'] },
    server: {
      middlewareMode: { server: http },
      hmr: { server: http },
      fs: { strict: false },
      proxy: { '/ws': { target: tickwell.url, ws: true, rewriteWsOrigin: true, changeOrigin: true } },
    },
  });
  http.on('request', (request, response) =>
    vite.middlewares(request, response, async () => {
      const rendered = render ? (await vite.ssrLoadModule(render)).render() : '';
      const html = `<!doctype html><link rel="icon" href="data:,"><div id="root">${rendered}</div><script type="module" src="/main.ts"></script>`;
      response.setHeader('content-type', 'text/html; charset=utf-8').end(await vite.transformIndexHtml('/', html));
    }),
  );
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    await vite.close();
    http.closeAllConnections();
    http.close();
  });
  return { ...author, tickwell, url: `http://127.0.0.1:${http.address().port}/` };
}
