import { createInterface } from 'node:readline';

/** Asks on the terminal, without echo. Gives nothing after Ctrl-C or Ctrl-D. */
export function askPassword(name: string): Promise<string | undefined> {
  // With no output, the line is edited as usual and never shown.
  const reader = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stdout.write(`Password for ${name}: `);
  return new Promise((resolve) => {
    reader.on('SIGCONT', () => reader.resume());
    reader.once('line', (line) => {
      resolve(line);
      reader.close();
    });
    reader.once('close', () => {
      process.stdout.write('\n');
      resolve(undefined);
    });
  });
}
