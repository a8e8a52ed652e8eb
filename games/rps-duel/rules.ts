import type { Player, Row, World } from 'tickwell';
import { bot } from './bot.js';
import { adjustClock, endClock, startClock } from './clock.js';
import { BEATS, PATIENCE_MS, rpsDuel, WINS_NEEDED } from './game.js';
import { text } from './text.js';

type Duel = World<typeof rpsDuel>;
type Duelist = Row<typeof rpsDuel, 'duelists'>;

/** After this many rounds running in which nobody played, the duel has no winner. */
const MAX_EMPTY_ROUNDS = 3;
/** How long a player's agreement to a rated duel stands. The queue keeps a match's seats for less. */
export const OFFER_MS = 30_000;

const duelistOf = ({ tables }: Duel, player: Player): Duelist => tables.duelists.ownedBy(player)[0];
const hasBot = ({ players }: Duel): boolean => [...players].some((player) => players.info(player).bot);
const isRated = (world: Duel): boolean => world.options.rated && !hasBot(world);
const beats = (one: Duelist, other: Duelist): boolean => !!one.hand && (!other.hand || BEATS[one.hand] === other.hand);

function setPhase(world: Duel, phase: Duel['globals']['phase']): void {
  world.globals.phase = phase;
  world.setListing({ phase });
}

function beginRound(world: Duel): void {
  world.globals.round++;
  for (const duelist of world.tables.duelists) Object.assign(duelist, { hand: undefined, ready: false });
  if (!hasBot(world)) startClock(world);
}

function beginDuel(world: Duel): void {
  Object.assign(world.globals, { round: 0, emptyRounds: 0, winner: undefined, botIsComing: false });
  for (const duelist of world.tables.duelists)
    Object.assign(duelist, { wins: 0, wantsRematch: false, patienceMs: PATIENCE_MS });
  setPhase(world, 'playing');
  beginRound(world);
  world.emit('began', {});
}

/** Begins a duel if the other player has agreed too. */
function agree(world: Duel, player: Player): void {
  duelistOf(world, player).wantsRematch = true;
  if (isRated(world)) world.timers.set('offerEnds', { afterMs: OFFER_MS, key: player }, { player });
  if (world.players.size < 2) return;
  if ([...world.tables.duelists].every(({ wantsRematch }) => wantsRematch)) beginDuel(world);
  else world.emit('offered', { player });
}

function setAway(world: Duel, player: Player, away: boolean): void {
  const duelist = duelistOf(world, player);
  duelist.away = away;
  if (away && isRated(world)) duelist.wantsRematch = false;
  adjustClock(world);
}

function endDuel(world: Duel, winner: Player | undefined, forfeit = false): void {
  world.globals.winner = winner;
  endClock(world);
  setPhase(world, 'over');
  world.emit('over', { winner, forfeit });
  if (!winner || !isRated(world)) return;
  world.rate([winner, ...[...world.players].filter((player) => player !== winner)]);
  world.score(winner, 1);
}

function endRound(world: Duel): void {
  const { globals } = world;
  const [one, other] = world.tables.duelists;
  const winner = beats(one, other) ? one : beats(other, one) ? other : undefined;
  if (winner) winner.wins++;
  globals.emptyRounds = one.hand || other.hand ? 0 : globals.emptyRounds + 1;
  const plays = [one, other].map(({ player, hand, wins }) => ({ player, hand, wins }));
  world.emit('round', { winner: winner?.player, plays });

  if (winner?.wins === WINS_NEEDED || globals.emptyRounds === MAX_EMPTY_ROUNDS) endDuel(world, winner?.player);
  else beginRound(world);
}

export default rpsDuel.rules({
  start: (world) => setPhase(world, 'waiting'),

  join(world, player) {
    world.tables.duelists.add({ player, name: world.players.info(player).name });
    if (world.players.size === 2) {
      // A person has taken the bot's seat. If they leave again, the result should stay on the screen.
      if (!hasBot(world)) world.setBots(0);
      if (!isRated(world)) return beginDuel(world);
      Object.assign(world.globals, { winner: undefined, botIsComing: false });
      for (const duelist of world.tables.duelists) Object.assign(duelist, { wins: 0, hand: undefined, ready: false });
      setPhase(world, 'waiting');
    }
    // To sit down is to agree, so two who come from the queue begin at once.
    agree(world, player);
  },

  leave(world, player) {
    const other = [...world.players].find((each) => each !== player);
    if (world.globals.phase === 'playing') endDuel(world, other, true);
    world.timers.clear('offerEnds', player);
    // What the other agreed to was a duel with this player.
    if (other) duelistOf(world, other).wantsRematch = false;
    else setPhase(world, 'waiting');
  },

  renamed(world, player) {
    duelistOf(world, player).name = world.players.info(player).name;
  },

  away: (world, player) => setAway(world, player, true),
  back: (world, player) => setAway(world, player, false),

  on: {
    play(world, player, { hand }) {
      const duelist = duelistOf(world, player);
      if (world.globals.phase !== 'playing') return { reject: 'No duel is on' };
      if (duelist.ready) return { reject: 'Your hand is in already' };
      Object.assign(duelist, { hand, ready: true });
      adjustClock(world);
      if ([...world.tables.duelists].every(({ ready }) => ready)) endRound(world);
    },

    rematch(world, player) {
      if (world.players.size < 2) return { reject: 'You have no opponent' };
      if (world.globals.phase === 'playing') return { reject: 'The duel is not over' };
      agree(world, player);
    },

    callBot(world) {
      if (world.players.size === 2) return { reject: 'You have an opponent' };
      world.setBots(2);
      world.globals.botIsComing = true;
    },
  },

  onTimer: {
    timeUp: endRound,
    patienceEnds: adjustClock,
    offerEnds(world, { player }) {
      duelistOf(world, player).wantsRematch = false;
    },
  },

  bot,
  text,
});
