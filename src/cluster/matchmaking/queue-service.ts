import type { HttpTickets } from '../../lobby/matchmaking/http-tickets.js';
import type { MatchQueue } from '../../lobby/matchmaking/queue.js';
import type { Ticket } from '../../lobby/sessions/session.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';

/** Opens this node's queue to the others, for when it is the matchmaker. */
export function serveQueue(peers: Peers, queue: MatchQueue, httpTickets: HttpTickets): void {
  const held = new Map<Peer, Map<number, Ticket>>();
  peers.onQuestion('enqueue', (peer, number, request) => {
    const tickets = held.get(peer) ?? new Map<number, Ticket>();
    const ticket = queue.add(request, (progress) => peer.tell('queued', number, progress));
    held.set(peer, tickets.set(number, ticket));
    void ticket.matched
      .catch((error) => peers.remoteErrorOf(error))
      .then((outcome) => held.get(peer) === tickets && tickets.delete(number) && peer.tell('matched', number, outcome));
    return ticket.progress();
  });
  peers.onNote('unqueue', (peer, number) => held.get(peer)?.get(number)?.cancel());
  peers.on('down', (peer) => {
    for (const ticket of held.get(peer)?.values() ?? []) ticket.cancel();
    held.delete(peer);
  });
  peers.onQuestion('addPolled', (_peer, request) => httpTickets.add(request));
  peers.onQuestion('poll', (_peer, account) => httpTickets.poll(account));
  peers.onQuestion('removePolled', (_peer, account) => httpTickets.remove(account));
}
