/** Where the server's parts say what happens. A message may hold users' text, so whoever prints it makes it safe. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
  /** `detail` may have many lines: a stack, say. */
  error(message: string, detail?: string): void;
  /** A log whose lines also carry these fields. Only a log that programs read has it. */
  about?(fields: Readonly<Record<string, string | undefined>>): Log;
}
