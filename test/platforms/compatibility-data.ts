import { requireTool } from './tools.js';

/** The oldest browsers that docs/reference/platforms.md promises. */
const FLOOR = { safari: '15.6', safari_ios: '15.6', chrome: '100', chrome_android: '100' };

const data = requireTool('@mdn/browser-compat-data');

/** MDN's entry for a name such as `api.URL.canParse_static`. */
export const entryOf = (name: string) =>
  name.split('.').reduce((entry, key) => (entry && Object.hasOwn(entry, key) ? entry[key] : undefined), data);

/** The names of the entries within one. */
export const namesIn = (name: string) => Object.keys(entryOf(name) ?? {}).filter((key) => key !== '__compat');

const isBy = (version: unknown, floor: string) =>
  typeof version === 'string' && version.replace('≤', '').localeCompare(floor, 'en', { numeric: true }) <= 0;

/** The browsers of the floor that lack a feature. One that has it only behind a flag or a prefix lacks it. */
export function lacking(name: string): string[] {
  const support = entryOf(name)?.__compat?.support;
  if (!support) return [];
  return Object.entries(FLOOR)
    .filter(([browser, floor]) =>
      [support[browser] ?? []]
        .flat()
        .every(
          (way) =>
            way.flags ||
            way.prefix ||
            way.alternative_name ||
            !isBy(way.version_added, floor) ||
            isBy(way.version_removed, floor),
        ),
    )
    .map(([browser]) => browser);
}

/** A script that removes every global, and every member of one, that a browser of the floor lacks. */
export function removalOfNewerBuiltIns(): string {
  const missing = ['javascript.builtins', 'api'].flatMap((area) =>
    namesIn(area)
      .flatMap((owner) => [[owner], ...namesIn(`${area}.${owner}`).map((member) => [owner, member])])
      .filter((path) => lacking([area, ...path].join('.')).length)
      .map(([owner, member]) => [owner, member?.replace(/_static$/, '').replace(/(.*)_event$/, 'on$1')]),
  );
  return `for (const [owner, member] of ${JSON.stringify(missing)}) {
    const found = owner === 'TypedArray' ? Object.getPrototypeOf(Uint8Array) : owner === 'Window' ? window : window[owner];
    if (!member) delete window[owner];
    else if (found) for (const holder of [found, found.prototype ?? {}]) delete holder[member];
  }`;
}
