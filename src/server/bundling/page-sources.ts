import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { COVERS, type Page, type PageSource } from '../../gateway/http/pages.js';
import { bundlePage, namesInPage } from './bundler.js';

export const builtPage = (page: Page): PageSource => ({ has: (name) => page.has(name), files: async () => page });

/**
 * One of Tickwell's own pages, which is built at its first request, since on many runs of a server none comes. `check`
 * runs after the build, and may throw to refuse it. After a failure, the next request tries again.
 */
export function pageOnDemand(folder: string, check?: () => Promise<void>): PageSource {
  let names: ReadonlySet<string> | undefined;
  let page: Promise<Page | undefined> | undefined;
  const build = async (): Promise<Page | undefined> => {
    const built = await bundlePage(folder);
    await check?.();
    return built;
  };
  const has = (name: string): boolean => (names ??= namesInPage(folder)).has(name);
  return {
    has,
    async files(wanted = '') {
      // The lobby shows every game's cover, and must not wait for all their pages to be built.
      if (!page && COVERS.includes(wanted) && has(wanted))
        return new Map([[wanted, new Uint8Array(await readFile(join(folder, wanted)))]]);
      return (page ??= build().catch((error) => {
        page = undefined;
        throw error;
      }));
    },
  };
}
