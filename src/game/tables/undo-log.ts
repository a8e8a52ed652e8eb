/** Notes each list, map and record within a value, and after each a copy of what it holds. */
function noteContents(value: unknown, notes: object[]): void {
  if (typeof value !== 'object' || value === null) return;
  if (value instanceof Uint8Array) {
    notes.push(value, new Uint8Array(value));
    return;
  }
  const copy = Array.isArray(value) ? value.slice() : value instanceof Map ? new Map(value) : { ...value };
  notes.push(value, copy);
  for (const item of Array.isArray(copy) ? copy : copy instanceof Map ? copy.values() : Object.values(copy))
    if (typeof item === 'object') noteContents(item, notes);
}

function refill(value: object, copy: object): void {
  if (value instanceof Uint8Array) value.set(copy as Uint8Array);
  else if (value instanceof Map) {
    value.clear();
    for (const [key, item] of copy as Map<unknown, unknown>) value.set(key, item);
  } else if (!Object.isFrozen(value)) {
    if (Array.isArray(value)) value.length = 0;
    for (const key of Object.keys(value)) Reflect.deleteProperty(value, key);
    Object.assign(value, copy);
  }
}

/** Puts an entry that has come back to a map in its old place, if the keys rise with each that is added. */
export function sortByKey(map: Map<number, unknown>): void {
  refill(map, new Map([...map].sort(([a], [b]) => a - b)));
}

/** How to take back each change of the running step. Rows' numbers change too often for this, and have `TouchedRows`. */
export class UndoLog {
  /** Whether a step is running. Nothing else is ever undone. */
  isOn = false;
  private readonly actions: (() => void)[] = [];

  get size(): number {
    return this.actions.length;
  }

  add(action: () => void): void {
    if (this.isOn) this.actions.push(action);
  }

  /** For a value that the rules may change in place. It is mended in place too, since two rows may share a part of it. */
  keepContents(value: unknown): void {
    const notes: object[] = [];
    noteContents(value, notes);
    this.add(() => {
      for (let i = 0; i < notes.length; i += 2) refill(notes[i], notes[i + 1]);
    });
  }

  /** Takes back all but the first so many changes, the newest first. */
  undoTo(size: number): void {
    const { isOn, actions } = this;
    this.isOn = false;
    while (actions.length > size) actions.pop()?.();
    this.isOn = isOn;
  }

  close(): void {
    this.isOn = false;
    if (this.actions.length) this.actions.length = 0;
  }
}
