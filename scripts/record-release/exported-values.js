import { join } from 'node:path';
import { entryPointsOf } from './bundle-program.js';
import { loadModule } from './load-module.js';

/** The `typeof` of each value that a built checkout exports, by entry point and by the condition that picks its form. */
export function exportedValues(checkout) {
  const values = {};
  for (const [name, { types, ...forms }] of Object.entries(entryPointsOf(checkout))) {
    for (const [condition, file] of Object.entries(forms)) {
      const exported = Object.entries(loadModule(join(checkout, file)));
      values[`${name} (${condition})`] = Object.fromEntries(exported.map(([key, value]) => [key, typeof value]));
    }
  }
  return values;
}
