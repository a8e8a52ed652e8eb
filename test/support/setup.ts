import { beforeEach, expect } from 'vitest';
import { showLife, watchFile } from './stall-watch.js';

// Runs before every test file. What it imports is loaded once for all the files of a process.

watchFile(expect.getState().testPath);
beforeEach(() => showLife());
