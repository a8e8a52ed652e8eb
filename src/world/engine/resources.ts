import type { UndoLog } from '../../game/tables/undo-log.js';
import { type LooseRules, synchronous } from './loaded-game.js';

export type SavedResources = Readonly<Record<string, Uint8Array>>;

/** A resource could not be set back, so its world cannot go on. */
export class UndoFailed extends Error {}

interface ResourcesParent {
  readonly undo: UndoLog;
  reading<Result>(look: () => Result): Result;
}

/** The values of one world's resources. The engine cannot see into them, so it undoes a change by loading one anew. */
export class Resources {
  /** False in a replay, which goes no further than a step that throws. */
  areUndone = false;
  /**
   * Gives the resources as they were before the running step, by running the journal again. While there is one, no
   * step pays for a `save`. Without it, each resource is saved before a step first uses it.
   */
  rewind: (() => SavedResources) | undefined;
  private readonly values = new Map<string, unknown>();
  /** Those that the rules have had since the last savepoint. */
  private readonly lent = new Set<string>();
  /** Those that an undone rule has had, each with its earlier state if that was saved. */
  private readonly spoilt = new Map<string, Uint8Array | undefined>();

  constructor(
    private readonly rules: LooseRules,
    private readonly parent: ResourcesParent,
  ) {}

  get size(): number {
    return this.values.size;
  }

  /** Loads those that were saved, and creates the others. */
  open(saved: SavedResources, world: object): void {
    for (const name of Object.keys(this.rules.resources ?? {})) this.load(name, saved[name], world);
  }

  private load(name: string, bytes: Uint8Array | undefined, world: object): void {
    const resource = this.rules.resources?.[name];
    const open = (): unknown => (bytes ? resource?.load(new Uint8Array(bytes), world) : resource?.create(world));
    const value = synchronous(this.parent.reading(open));
    this.disposeOf(name);
    this.values.set(name, value);
  }

  private saveOne(name: string, rules: LooseRules): Uint8Array {
    const bytes = synchronous((rules.resources?.[name] ?? this.rules.resources?.[name])?.save(this.values.get(name)));
    if (bytes instanceof Uint8Array) return bytes;
    throw new TypeError(`resources.${name}.save must return a Uint8Array`);
  }

  /** Other `rules` may stand in for a `save` that throws. */
  save(rules = this.rules): SavedResources {
    return Object.fromEntries(Array.from(this.values.keys(), (name) => [name, this.saveOne(name, rules)]));
  }

  /** The value of one of the objects that the rules list. */
  lend(resource: unknown): unknown {
    const [name] = Object.entries(this.rules.resources ?? {}).find(([, listed]) => listed === resource) ?? [];
    if (name === undefined)
      throw new TypeError('world.resource needs one of the objects that the rules list under resources');
    const { undo } = this.parent;
    if (undo.isOn && this.areUndone && !this.lent.has(name)) {
      // A copy, since a `save` may hand out the very memory that the rule is about to change.
      const bytes = this.rewind ? undefined : new Uint8Array(this.saveOne(name, this.rules));
      undo.add(() => this.spoilt.set(name, bytes));
      this.lent.add(name);
    }
    return this.values.get(name);
  }

  mark(): void {
    if (this.lent.size) this.lent.clear();
  }

  /** Ends an undoing, once all else in the world is as it was. */
  restore(world: object): void {
    let rewound: SavedResources | undefined;
    try {
      for (const [name, bytes] of this.spoilt) this.load(name, bytes ?? (rewound ??= this.rewind?.())?.[name], world);
    } catch (cause) {
      const { message, stack } = Object(cause) as Partial<Error>;
      throw Object.assign(new UndoFailed(`A resource could not be set back: ${message ?? cause}`), stack && { stack });
    }
    this.spoilt.clear();
    this.lent.clear();
  }

  /** One that cannot be disposed of is only reported: its world has ended, or lives on with another copy. */
  private disposeOf(name: string): void {
    if (!this.values.has(name)) return;
    try {
      this.rules.resources?.[name].dispose?.(this.values.get(name));
    } catch (error) {
      console.error(`resources.${name}.dispose failed:`, error);
    }
  }

  dispose(): void {
    for (const name of this.values.keys()) this.disposeOf(name);
    this.values.clear();
  }
}
