import type { PolledTickets } from '../../lobby/matchmaking/http-tickets.js';
import type { MatchQueue } from '../../lobby/matchmaking/queue.js';
import type { Ticket } from '../../lobby/sessions/session.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';

/** Opens this node's queue to the others, for when it is the matchmaker. */
export function serveQueue(peers: Peers, queue: MatchQueue, polled: PolledTickets): void {
  const held = new Map<Peer, Map<number, Ticket>>();
  peers.onQuestion('enqueue', (peer, number, wish) => {
    const tickets = held.get(peer) ?? new Map<number, Ticket>();
    const ticket = queue.add(wish, (progress) => peer.tell('queued', number, progress));
    held.set(peer, tickets.set(number, ticket));
    void ticket.matched
      .catch((error) => peers.troubleOf(error))
      .then((outcome) => held.get(peer) === tickets && tickets.delete(number) && peer.tell('matched', number, outcome));
    return ticket.progress();
  });
  peers.onNote('unqueue', (peer, number) => held.get(peer)?.get(number)?.cancel());
  peers.on('down', (peer) => {
    for (const ticket of held.get(peer)?.values() ?? []) ticket.cancel();
    held.delete(peer);
  });
  peers.onQuestion('addPolled', (_peer, wish) => polled.add(wish));
  peers.onQuestion('poll', (_peer, account) => polled.poll(account));
  peers.onQuestion('removePolled', (_peer, account) => polled.remove(account));
}
