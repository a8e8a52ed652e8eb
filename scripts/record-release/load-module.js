import { createRequire } from 'node:module';

/** Loads an ES module as Node does. Within a test, `import` would have Vitest transform it and all that it imports. */
export const loadModule = createRequire(import.meta.url);
