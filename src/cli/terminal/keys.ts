import { emitKeypressEvents, type Key } from 'node:readline';

function nameOf(typed: string | undefined, { name, ctrl, meta }: Key): string | undefined {
  if (typed && !/\p{Cc}/u.test(typed)) return typed;
  // Node calls a sequence that it does not know 'undefined'.
  if (!name || name === 'undefined') return undefined;
  if (name === 'return') return 'enter';
  if (ctrl) return `ctrl-${name}`;
  return meta && name !== 'escape' ? `alt-${name}` : name;
}

/** Tells `listener` each key: a character as typed, or a name such as `up` or `ctrl-c`. The result stops it. */
export function readKeys(input: NodeJS.ReadableStream, listener: (name: string) => void): () => void {
  const take = (typed: string | undefined, key: Key): void => {
    const name = nameOf(typed, key);
    if (name) listener(name);
  };
  emitKeypressEvents(input);
  input.on('keypress', take).resume();
  return () => void input.off('keypress', take).pause();
}
