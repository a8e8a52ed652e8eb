import { EventEmitter } from 'node:events';
import type { Clock } from '../../base/clock.js';
import { savedName } from '../../game/schema/schema.js';
import type { Overload } from '../../lobby/limits/overload.js';
import { changeSavedHere } from '../../lobby/seats/change-saved.js';
import type { Seating } from '../../lobby/seats/seating.js';
import type { Directory } from '../../lobby/worlds/directory.js';
import { LocalEntry } from '../../lobby/worlds/local-worlds.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import { moved, unreachable } from '../errors.js';
import type { AfterFence, Notes, Questions, WorldNote, WorldQuestion } from '../messages.js';
import { ListPublisher } from './list-publisher.js';
import { OwnedWorld } from './owned-world.js';

interface OwnerDeps {
  readonly peers: Peers;
  readonly directory: Directory;
  readonly store: Store;
  readonly clock: Clock;
  readonly overload: Overload;
  readonly supervisor: Supervisor;
}

/** Serves this node's worlds to the cluster. All of a world's seats are given out here, so none is given twice. */
export class Owner extends EventEmitter<{ mail: [world: number] }> {
  readonly worlds = new Map<number, OwnedWorld>();
  private readonly publisher: ListPublisher;
  private readonly bundles = new Map<Peer, Set<string>>();

  constructor(private readonly deps: OwnerDeps) {
    super();
    const { peers, directory, clock } = deps;
    this.publisher = new ListPublisher(peers, clock);
    directory.on('listed', (seating, world) => this.serve(seating, world));
    directory.on('changed', (seating, account) => this.publisher.changed(seating, account));
    peers.on('down', (peer) => {
      this.bundles.delete(peer);
      for (const { attachments } of this.worlds.values()) attachments.get(peer)?.close();
    });
    this.onNote('input', ({ attachments }, peer, player, message) =>
      attachments.get(peer)?.traffic.input(player, message),
    );
    this.onNote('command', ({ attachments }, peer, command) => attachments.get(peer)?.traffic.handle(command));
    this.onNote('hold', (owned, ...rest) => owned.hold(...rest));
    this.onNote('stopExpecting', ({ seating }, _peer, account) => seating.stopExpecting(account));
    peers.onNote('mail', (_peer, id) => this.emit('mail', id));
    this.onQuestion('refresh', () => {});
    this.onQuestion('seatParty', ({ seating }, _peer, ...party) => new LocalEntry(seating, deps).seatParty(...party));
    this.onQuestion('changeSaved', ({ world }, _peer, game, ...change) =>
      changeSavedHere(
        { supervisor: deps.supervisor, savedData: directory.savedData },
        deps.supervisor.games.get(game) ?? world.facts,
        ...change,
      ),
    );
    this.onQuestion('enter', (owned, peer, arrival) => {
      const { person, wishes: params, isAdmin, isBack } = arrival;
      const isNew = params.spectate || !(params.resume || owned.seating.knows(person.account));
      if (isNew && !isAdmin && !isBack) deps.overload.requireRoom(owned.seating.overload);
      return owned.enter(peer, arrival);
    });
    this.onQuestion('leave', (owned, ...rest) => owned.leave(...rest));
    this.onQuestion('expect', ({ seating }, _peer, account) => seating.expect(account));
    this.onQuestion('say', ({ seating }, _peer, message) => seating.say(message));
    this.onQuestion('kill', ({ seating }, _peer, reason) => new LocalEntry(seating, deps).kill(reason));
    this.onQuestion('resume', ({ seating }, _peer, isRevived) => directory.resume(seating, isRevived), true);
    this.onQuestion('request', ({ world }, _peer, type, request) => world.ask(type, request as never), true);
    this.onQuestion('release', ({ world }, _peer, account, isArriving) =>
      directory.savedData.release(savedName(world.facts.schema), account, isArriving),
    );
  }

  private serve(seating: Seating, world: LocalWorldHandle): void {
    const id = world.id as number;
    const add = (): void => {
      this.worlds.set(id, new OwnedWorld(seating, world, this.bundlesAt, this.deps.clock));
      this.publisher.add(seating);
    };
    if (world.isRunning) add();
    else world.once('resumed', add);
    world.once('ended', (ending) => {
      this.worlds.delete(id);
      this.publisher.remove(seating, world.isGivenUp && !world.isAsleep ? undefined : ending);
    });
  }

  /** Tells every node of all changes so far, ahead of whatever is said next. */
  announce(): void {
    this.publisher.flush();
  }

  private readonly bundlesAt = (peer: Peer): Set<string> => {
    const bundles = this.bundles.get(peer) ?? new Set();
    this.bundles.set(peer, bundles);
    return bundles;
  };

  private owned(id: number, fence: number): OwnedWorld | undefined {
    const owned = this.worlds.get(id);
    return owned?.world.fence === fence ? owned : undefined;
  }

  private onNote<Type extends WorldNote>(
    type: Type,
    handler: (owned: OwnedWorld, peer: Peer, ...rest: AfterFence<Notes[Type]>) => void,
  ): void {
    this.deps.peers.onNote(type, (peer, ...note) => {
      const [id, fence, ...rest] = note as unknown as [number, number, ...AfterFence<Notes[Type]>];
      const owned = this.owned(id, fence);
      if (owned) handler(owned, peer, ...rest);
    });
  }

  /** An answer from a world that has moved on means nothing, and the next owner is asked, unless the question is for `once`. */
  private onQuestion<Type extends WorldQuestion>(
    type: Type,
    handler: (
      owned: OwnedWorld,
      peer: Peer,
      ...rest: AfterFence<Questions[Type][0]>
    ) => Questions[Type][1] | Promise<Questions[Type][1]>,
    once = false,
  ): void {
    this.deps.peers.onQuestion(type, async (peer, ...question) => {
      const [id, fence, ...rest] = question as unknown as [number, number, ...AfterFence<Questions[Type][0]>];
      const owned = this.owned(id, fence);
      if (!owned || owned.isLeaving || owned.seating.isSleeping) throw moved();
      const answering = (async () => handler(owned, peer, ...rest))();
      const [{ status }] = await Promise.allSettled([answering]);
      if (owned.world.isGivenUp && !once) throw moved();
      if (owned.world.isGivenUp && status === 'rejected') throw unreachable();
      this.announce();
      return answering;
    });
  }
}
