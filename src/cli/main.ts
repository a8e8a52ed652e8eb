#!/usr/bin/env node
import { withDetail } from '../server/console-log.js';
import { withoutCredentials } from '../server/secrets.js';
import { program } from './program.js';

try {
  await program.parseAsync();
} catch (error) {
  const { message, detail } = error as Error & { detail?: string };
  console.error(`tickwell: ${withoutCredentials(withDetail(message, detail))}`);
  process.exitCode = 1;
}
