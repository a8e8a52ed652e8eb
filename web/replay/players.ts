import type { Player } from 'tickwell';
import type { ReplayFrame } from 'tickwell/client';
import { element, find } from '../element.js';

/** Who is in the frame that is shown, and the list from which the viewer picks one to follow. */
export class Players {
  private names = new Map<number, string>();
  private listed = '';
  private readonly list = find<HTMLSelectElement>('#follow');

  get followed(): Player | undefined {
    return (Number(this.list.value) || undefined) as Player | undefined;
  }

  readonly nameOf = (player: number): string => this.names.get(player) ?? `Player ${player}`;

  show({ players }: ReplayFrame): void {
    const listed = JSON.stringify(players);
    if (listed === this.listed) return;
    this.listed = listed;
    const { followed, list } = this;
    // Someone who is followed stays in the list while they are out of the world, as before they joined.
    const kept = followed ? [[followed, this.nameOf(followed)] as const] : [];
    this.names = new Map([...kept, ...players.map(({ player, name }) => [player, name] as const)]);
    const options = Array.from(this.names, ([player, name]) => element('option', { value: String(player) }, name));
    list.replaceChildren(list.options[0], ...options);
    list.value = String(followed ?? '');
  }
}
