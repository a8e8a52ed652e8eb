import { blocksOf } from '../support/sources.js';

/** The guide's file whose first line names it, aimed at a test's server. */
export const guideFile = (path: string, url: string) =>
  blocksOf('docs/getting-started/csharp.md', 'csharp')
    .find((code) => code.startsWith(`// ${path}\n`))
    .replace('http://127.0.0.1:8080', url);
