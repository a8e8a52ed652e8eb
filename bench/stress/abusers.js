import { setTimeout as pause } from 'node:timers/promises';
import { ABUSES } from './abuses.js';

// The process of those who misbehave. Each starts again when it has been stopped, and reports what it was told.

const at = JSON.parse(process.argv[2]);
process.on('disconnect', () => process.exit());

Object.entries(ABUSES).forEach(async ([name, { run }], i) => {
  for (; ; await pause(at.restMs)) {
    const told = await run({ ...at, from: `203.0.113.${i + 1}` }).catch(({ message }) => message);
    process.send({ name, told });
  }
});
