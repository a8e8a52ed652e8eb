// The process that holds the clients. It runs one script of this folder against a server, and sends back the result.
import { rmSync } from 'node:fs';

const job = JSON.parse(process.argv[2]);

// If the harness is killed outright, nobody else is left to clean up.
process.on('disconnect', () => {
  try {
    process.kill(-job.group, 'SIGKILL');
  } finally {
    rmSync(job.folder, { recursive: true, force: true, maxRetries: 5 });
    process.exit(1);
  }
});
process.on('uncaughtException', (error) => process.send({ error: error.message }, () => {}));

const { default: script } = await import(`./${job.script}.js`);
process.send({ result: await script(job) });
