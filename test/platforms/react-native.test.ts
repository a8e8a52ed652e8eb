import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { fileOf } from '../support/manual.js';
import { runOnHermes } from './phone/hermes.js';
import { boatsServer, projectWith } from './rig.js';
import { MACHINE, needHermes, needTool, requireTool, TOOLS } from './tools.js';

const run = promisify(execFile);
const MODULES = join(TOOLS, 'node_modules');

const RECIPES = Object.fromEntries(
  ['polyfills.js', 'session.js'].map((name) => [name, fileOf('docs/reference/platforms.md', name)]),
);

/** The parts of React Native's start-up that the SDK meets. The rest would need a screen. */
const SET_UP = `
  import 'react-native/Libraries/EventEmitter/RCTDeviceEventEmitter';
  import { URL, URLSearchParams } from 'react-native/Libraries/Blob/URL';
  import WebSocket from 'react-native/Libraries/WebSocket/WebSocket';
  Object.assign(globalThis, { URL, URLSearchParams, WebSocket });`;

const STORAGE = `
  const items = new Map([['tickwell token', 'one that has ended']]);
  export default {
    getItem: async (key) => items.get(key) ?? null,
    setItem: async (key, value) => void items.set(key, value),
    removeItem: async (key) => void items.delete(key),
  };`;

const app = (url: string) => `
  import './set-up.js';
  import './polyfills.js';
  import 'tickwell/react';
  import { play } from './play.js';
  import { openSession } from './session.js';
  async function main() {
    const first = await openSession('${url}');
    await first.setName('Zoë');
    first.close();
    const session = await openSession('${url}');
    if (session.account?.name !== 'Zoë') throw new Error('The player was not kept');
    await play(session, 'websocket');
  }
  main().catch((error) => console.log(error.stack));`;

const METRO_CONFIG = `
  const { getDefaultConfig, mergeConfig } = require(${JSON.stringify(requireTool.resolve('@react-native/metro-config'))});
  const standIns = { 'react-native': './platform.js', '@react-native-async-storage/async-storage': './storage.js' };
  module.exports = mergeConfig(getDefaultConfig(__dirname), {
    watchFolders: ${JSON.stringify([MODULES, packagePath('node_modules/react')])},
    cacheStores: [],
    fileMapCacheDirectory: __dirname,
    maxWorkers: 1,
    serializer: { getModulesRunBeforeMainModule: () => [] },
    resolver: {
      useWatchman: false,
      nodeModulesPaths: [${JSON.stringify(MODULES)}],
      resolveRequest: (context, name, platform) =>
        context.resolveRequest(context, standIns[name] ? require.resolve(standIns[name]) : name, platform),
    },
  });`;

test('an app made from the recipes of docs/reference/platforms.md is built by Metro, and plays on Hermes', async (context) => {
  const hermes = needHermes(context);
  const compiler = needTool(context, 'hermes-compiler/hermesc', MACHINE, 'hermesc');
  const server = await boatsServer();
  const cwd = projectWith(
    {
      ...RECIPES,
      'index.js': app(server.url),
      'set-up.js': SET_UP,
      'storage.js': STORAGE,
      'platform.js': "export const Platform = { OS: 'android' }, NativeModules = {};",
      'metro.config.cjs': METRO_CONFIG,
    },
    'react',
  );
  const flags = '--config metro.config.cjs --platform android --minify false --out app.js'.split(' ');
  await run(process.execPath, [join(MODULES, 'metro/src/cli.js'), 'build', 'index.js', ...flags], { cwd });
  expect((await run(compiler, ['-w', '-emit-binary', '-out', 'app.hbc', 'app.js'], { cwd })).stderr).toBe('');
  runOnHermes(hermes, readFileSync(join(cwd, 'app.js'), 'utf8'), server.hear);
  await server.played();
}, 300_000);
