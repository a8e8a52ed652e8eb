// The words for a package that does not load. Bundles hold a copy of this file, so it imports nothing.

const START = 'The package "';
const FILE_START = 'The file "';
const MIDDLE = '" does not load: ';
const NATIVE = /NODE_MODULE_VERSION|\.node\b|native (binding|build)|bindings file|dlopen/i;

const NO_WASM_IMPORTS = /^Unknown file extension "\.wasm"/;
const READ_WASM = 'Read it with readFile and WebAssembly.compile, as docs/guides/packages.md shows';
const NODE_BUILD = 'Install its build for Node, such as a -compat one';

export const isAboutAddon = (message: string): boolean => NATIVE.test(message);
export const isAboutPackage = (message: string): boolean =>
  (message.startsWith(START) || message.startsWith(FILE_START)) && message.includes(MIDDLE);

/** The installed package that a path, or a frame of a stack, lies in. */
export const packageAt = (path: string): string | undefined =>
  /.*\bnode_modules\/((?:@[^/]+\/)?[^/.][^/]*)\//.exec(path.replaceAll('\\', '/').replaceAll('%40', '@'))?.[1];

/** In place of a package's name, the author's own file goes by its relative path. */
const isFile = (name: string): boolean => name.startsWith('.');

/** For a `.wasm` file that imports scripts. A newer Node would load it, but with second copies of those scripts. */
export const wasmForBundler = (name: string): string =>
  isFile(name)
    ? `${FILE_START}${name}${MIDDLE}it is built for a bundler. ${READ_WASM}, or build it for Node`
    : `${START}${name}${MIDDLE}it is built for a bundler. ${NODE_BUILD}`;

function mendFor(name: string, cause: string): string {
  if (isFile(name)) return READ_WASM;
  if (NO_WASM_IMPORTS.test(cause)) return `${NODE_BUILD}, or use Node 24.5 or later`;
  if (/optional dependencies/.test(cause)) return 'Run npm install on this machine, with optional dependencies';
  if (isAboutAddon(cause)) return `Run npm rebuild ${name}, with the Node that runs the server`;
  if (/^Cannot find (module|package)/.test(cause)) return 'Run npm install';
  return `Install it again, or a version of it that works on Node ${process.versions.node}`;
}

/** One line, with the cause and the mend. */
export function loadFailure(name: string, cause: string): string {
  const [first] = cause
    .replace(/\s*(Require stack:|Tried:|Please try|npm has a bug)[\s\S]*/, '')
    .replace(/\s*\n\s*/g, ' ')
    .split(/\.?$/);
  const why = NO_WASM_IMPORTS.test(cause) ? `Node ${process.versions.node} cannot import a .wasm file` : first;
  return `${isFile(name) ? FILE_START : START}${name}${MIDDLE}${why}. ${mendFor(name, cause)}`;
}

export const missingPackage = (name: string, folder: string): string =>
  `${START}${name}${MIDDLE}it is not installed for ${folder}. Run npm install ${name}`;
