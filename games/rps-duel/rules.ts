import type { Player, Row, World } from 'tickwell';
import { bot } from './bot.js';
import { BEATS, ROUND_MS, rpsDuel, WINS_NEEDED } from './game.js';
import { text } from './text.js';

type Duel = World<typeof rpsDuel>;
type Duelist = Row<typeof rpsDuel, 'duelists'>;

/** After this many rounds running in which nobody played, the duel has no winner. */
const MAX_EMPTY_ROUNDS = 3;

const duelistOf = ({ tables }: Duel, player: Player): Duelist => tables.duelists.ownedBy(player)[0];
const hasBot = ({ players }: Duel): boolean => [...players].some((player) => players.info(player).bot);
const beats = (one: Duelist, other: Duelist): boolean => !!one.hand && (!other.hand || BEATS[one.hand] === other.hand);

function setPhase(world: Duel, phase: Duel['globals']['phase']): void {
  world.globals.phase = phase;
  world.setListing({ phase });
}

function beginRound(world: Duel): void {
  world.globals.round++;
  for (const duelist of world.tables.duelists) Object.assign(duelist, { hand: undefined, ready: false });
  if (hasBot(world)) return;
  world.globals.deadline = world.time + ROUND_MS;
  world.timers.set('timeUp', { afterMs: ROUND_MS });
}

function beginDuel(world: Duel): void {
  Object.assign(world.globals, { round: 0, emptyRounds: 0, winner: undefined, botIsComing: false });
  for (const duelist of world.tables.duelists) Object.assign(duelist, { wins: 0, wantsRematch: false });
  setPhase(world, 'playing');
  beginRound(world);
  world.emit('began', {});
}

function endDuel(world: Duel, winner: Player | undefined, forfeit = false): void {
  Object.assign(world.globals, { winner, deadline: undefined });
  world.timers.clear('timeUp');
  setPhase(world, 'over');
  world.emit('over', { winner, forfeit });
  if (!winner || !world.options.rated || hasBot(world)) return;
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
    if (world.players.size < 2) return;
    // A person has taken the bot's seat. If they leave again, the result should stay on the screen.
    if (!hasBot(world)) world.setBots(0);
    beginDuel(world);
  },

  leave(world, player) {
    const other = [...world.players].find((each) => each !== player);
    if (world.globals.phase === 'playing') endDuel(world, other, true);
    if (!other) setPhase(world, 'waiting');
  },

  renamed(world, player) {
    duelistOf(world, player).name = world.players.info(player).name;
  },

  away(world, player) {
    duelistOf(world, player).away = true;
  },

  back(world, player) {
    duelistOf(world, player).away = false;
  },

  on: {
    play(world, player, { hand }) {
      const duelist = duelistOf(world, player);
      if (world.globals.phase !== 'playing') return { reject: 'No duel is on' };
      if (duelist.ready) return { reject: 'Your hand is in already' };
      Object.assign(duelist, { hand, ready: true });
      if ([...world.tables.duelists].every(({ ready }) => ready)) endRound(world);
    },

    rematch(world, player) {
      if (world.players.size < 2) return { reject: 'You have no opponent' };
      if (world.globals.phase !== 'over') return { reject: 'The duel is not over' };
      duelistOf(world, player).wantsRematch = true;
      if ([...world.tables.duelists].every(({ wantsRematch }) => wantsRematch)) beginDuel(world);
    },

    callBot(world) {
      if (world.players.size === 2) return { reject: 'You have an opponent' };
      world.setBots(2);
      world.globals.botIsComing = true;
    },
  },

  onTimer: { timeUp: endRound },

  bot,
  text,
});
