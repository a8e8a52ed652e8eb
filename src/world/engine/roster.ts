import { type Member, RESERVED_GROUPS } from '../../game/schema/audience.js';
import type { Player } from '../../game/schema/field.js';
import type { Payload } from '../../game/schema/values.js';
import { sortByKey, type UndoLog } from '../../game/tables/undo-log.js';
import { BOT_ACCOUNT, isBot, type Person, personOf } from './step.js';

export interface Seated extends Person {
  readonly player: Player;
  connected: boolean;
  saved: Payload;
  /** The account's stored record, if it holds more than `saved` does. */
  kept?: Payload;
  /** Set while a kept seat has given up the account's saved data. `saved` is then only what it last was. */
  lacksSaved?: true;
  /** What they joined with, unless that was empty. */
  readonly profile?: Payload;
  party?: number;
  /** What `session.myWorlds` says of a kept seat. */
  note?: string;
  /** In JSON. */
  noteData?: string;
  /** How far behind the last tick the player draws the world. */
  lagMs: number;
  /** The player's groups, sorted. */
  groups: readonly string[];
}

export const MAX_GROUPS_PER_PLAYER = 64;

/** A world's players and their groups. */
export class Roster {
  readonly players = new Map<number, Seated>();
  /** Rises whenever the meaning of some audience may have changed. */
  revision = 0;
  /** How many of the players are bots. */
  bots = 0;
  private listed: readonly Player[] | undefined;
  private readonly groups = new Map<string, Set<Player>>();

  constructor(
    private readonly undo: UndoLog,
    public lastPlayer = 0,
    seated: readonly Seated[] = [],
  ) {
    for (const seat of seated) this.seat({ ...seat, groups: [] }, seat.groups);
  }

  /** The players, in the order that they joined. A change makes a new list. */
  get list(): readonly Player[] {
    return (this.listed ??= [...this.players.keys()] as Player[]);
  }

  private seat(seated: Seated, groups: readonly string[] = []): void {
    this.listed = undefined;
    this.players.set(seated.player, seated);
    if (isBot(seated)) this.bots++;
    for (const group of groups) this.enter(group, seated.player);
  }

  add(person: Person, saved: Payload, kept?: Payload, profile: Payload = {}): Player {
    const player = ++this.lastPlayer as Player;
    const extras = { ...(kept && { kept }), ...(Object.keys(profile).length > 0 && { profile }) };
    this.seat({ player, ...personOf(person), connected: true, saved, lagMs: 0, groups: [], ...extras });
    this.undo.add(() => {
      this.remove(player);
      this.lastPlayer--;
    });
    this.revision++;
    return player;
  }

  remove(player: Player): void {
    const seated = this.get(player);
    for (const group of seated.groups) this.exit(group, player);
    if (isBot(seated)) this.bots--;
    this.listed = undefined;
    this.players.delete(player);
    this.revision++;
    this.undo.add(() => {
      this.seat(seated);
      sortByKey(this.players);
    });
  }

  change(player: number, changes: Partial<Omit<Seated, 'player' | 'account' | 'groups'>>): void {
    const seated = this.get(player);
    const before = { ...seated };
    this.undo.add(() => {
      for (const name of Object.keys(changes) as (keyof Seated)[])
        if (name in before) Object.assign(seated, { [name]: before[name] });
        else delete seated[name];
    });
    Object.assign(seated, changes);
  }

  get(player: number): Seated {
    const seated = this.players.get(player);
    if (seated) return seated;
    throw new RangeError(`Player ${player} is not in the world. Check with world.players.has first`);
  }

  byAccount(account: number): Seated | undefined {
    if (account !== BOT_ACCOUNT)
      for (const seated of this.players.values()) if (seated.account === account) return seated;
  }

  enter(group: string, player: Player): void {
    if (typeof group !== 'string' || !group.isWellFormed() || RESERVED_GROUPS.includes(group)) {
      throw new TypeError(`A group's name must be text other than ${RESERVED_GROUPS.join(', ')}, not ${group}`);
    }
    const seated = this.get(player);
    if (seated.groups.includes(group)) return;
    if (seated.groups.length >= MAX_GROUPS_PER_PLAYER) {
      throw new RangeError(`A player can be in at most ${MAX_GROUPS_PER_PLAYER} groups`);
    }
    this.undo.add(() => this.exit(group, player));
    seated.groups = [...seated.groups, group].sort();
    this.groups.set(group, (this.groups.get(group) ?? new Set()).add(player));
    this.revision++;
  }

  exit(group: string, player: Player): void {
    const members = this.groups.get(group);
    if (!members?.has(player)) return;
    const seated = this.get(player);
    this.undo.add(() => this.enter(group, player));
    seated.groups = seated.groups.filter((name) => name !== group);
    members.delete(player);
    if (!members.size) this.groups.delete(group);
    this.revision++;
  }

  /** Whether the player is one of the members, by name or through a group. */
  isAmong(player: number, members: readonly Member[]): boolean {
    return members.some((member) => member === player || this.groups.get(member as string)?.has(player as Player));
  }

  /** The players that some members stand for, in the order that they joined. */
  playersIn(members: readonly Member[]): Player[] {
    const players = members.flatMap((member) =>
      typeof member === 'string' ? [...(this.groups.get(member) ?? [])] : [member as Player],
    );
    return [...new Set(players)].sort((a, b) => a - b);
  }
}
