import type { Page, PageSource } from '../../gateway/http/pages.js';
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
  return {
    has: (name) => (names ??= namesInPage(folder)).has(name),
    files: () =>
      (page ??= build().catch((error) => {
        page = undefined;
        throw error;
      })),
  };
}
