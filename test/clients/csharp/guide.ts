import { fileOf } from '../../support/manual.js';

export const GUIDE = 'docs/getting-started/csharp.md';

/** The guide's file whose first line names it, aimed at a test's server. */
export const guideFile = (path: string, url: string) => fileOf(GUIDE, path).replace('http://127.0.0.1:8080', url);
