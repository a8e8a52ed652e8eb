import type { Player, Row, World } from 'tickwell';
import { bot } from './bot.js';
import { updateFog } from './fog.js';
import { enemyOf, HEALTH, MATCH_SIDE, type Shooter, shooter, TEAMS, type Team } from './game.js';
import { loadLevel } from './level-file.js';
import { matchedOn, sideFor, spareBot } from './sides.js';
import { step } from './step.js';
import { bearing, placesOf, SPAWN } from './tiles.js';

export const RESPAWN_MS = 3000;
export const BREAK_MS = 8000;
/** How long the soldier of a player who is away stays in play, so that closing a tab is no escape. */
export const GRACE_MS = 3000;

function spawn(world: World<Shooter>, player: Player, health = HEALTH): void {
  const [{ team }] = world.tables.members.ownedBy(player);
  const places = world.random.shuffle(placesOf(world.level, SPAWN[team]));
  const place = places.find((spot) => !world.tables.soldiers.near(spot, 0).length) ?? places[0];
  const aim = bearing(place, placesOf(world.level, SPAWN[enemyOf(team)])[0]);
  const faded = !world.players.info(player).connected;
  // A new row, where moving the old one would draw a soldier sliding across the level.
  world.tables.soldiers.add({ player, team, ...place, aim, health, faded, seenBy: team });
}

function startRound(world: World<Shooter>): void {
  Object.assign(world.globals, { red: 0, blue: 0, winner: undefined });
  world.timers.clear('nextRound');
  world.tables.soldiers.clear();
  for (const member of world.tables.members) {
    Object.assign(member, { kills: 0, deaths: 0 });
    world.timers.clear('respawn', member.player);
    spawn(world, member.player);
  }
}

/** For each player whom the queue has sent. Bots stand in for the others, and the rated round starts with the last. */
function gather(world: World<Shooter>): void {
  world.globals.match ??= 'gathering';
  world.setBots(2 * MATCH_SIDE);
  if (world.globals.match !== 'gathering' || TEAMS.some((team) => matchedOn(world, team).length < MATCH_SIDE)) return;
  world.globals.match = 'rated';
  startRound(world);
}

function changeSide(world: World<Shooter>, player: Player): void {
  const [member] = world.tables.members.ownedBy(player);
  world.groups.remove(member.team, player);
  member.team = enemyOf(member.team);
  world.groups.add(member.team, player);
  const [soldier] = world.tables.soldiers.ownedBy(player);
  if (!soldier) return;
  world.tables.soldiers.remove(soldier);
  spawn(world, player);
}

function win(world: World<Shooter>, team: Team): void {
  world.globals.winner = team;
  for (const { player, kills } of world.tables.members) world.score(player, kills);
  world.timers.set('nextRound', { afterMs: BREAK_MS });
  if (world.globals.match !== 'rated') return;
  world.globals.match = 'over';
  world.rate([matchedOn(world, team), matchedOn(world, enemyOf(team))]);
}

function down(world: World<Shooter>, soldier: Row<Shooter, 'soldiers'>, by: Player): void {
  const { player } = soldier;
  const [victim] = world.tables.members.ownedBy(player);
  const [victor] = world.tables.members.ownedBy(by);
  world.tables.soldiers.remove(soldier);
  world.timers.set('respawn', { afterMs: RESPAWN_MS, key: player }, { player });
  world.emit('downed', { player, by });
  victim.backAt = world.time + RESPAWN_MS;
  if (world.globals.winner) return;
  victim.deaths++;
  victor.kills++;
  if (++world.globals[victor.team] >= world.options.killsToWin) win(world, victor.team);
}

export default shooter.rules({
  outside: { load: ({ level }) => loadLevel(level) },
  start: (world) => world.setBots(world.options.bots),
  join(world, player) {
    const team = sideFor(world, player);
    if (!team) return world.kick(player, 'Both sides of this match are full');
    world.groups.add(team, player);
    world.tables.members.add({ player, team, name: world.players.info(player).name });
    spawn(world, player);
    if (world.players.info(player).team !== undefined) gather(world);
  },
  renamed(world, player) {
    world.tables.members.ownedBy(player)[0].name = world.players.info(player).name;
  },
  away: (world, player) => world.timers.set('fade', { afterMs: GRACE_MS, key: player }, { player }),
  back(world, player) {
    world.timers.clear('fade', player);
    // A faded soldier starts from its team's side, where it can neither ambush nor be ambushed.
    const [soldier] = world.tables.soldiers.ownedBy(player);
    if (!soldier?.faded) return;
    world.tables.soldiers.remove(soldier);
    spawn(world, player, soldier.health);
  },
  leave(world, player) {
    world.timers.clear('respawn', player);
    const [member] = world.tables.members.ownedBy(player);
    if (!member) return;
    // Leaving loses a rated round, or it would be a way round every loss.
    if (world.globals.match === 'rated' && world.players.info(player).team !== undefined)
      win(world, enemyOf(member.team));
    if (member.kills && !world.globals.winner) world.score(player, member.kills);
  },
  step,
  tick(world) {
    // Every player has stepped by now, so two who shoot each other in one tick both fall.
    for (const soldier of world.tables.soldiers) if (soldier.downedBy) down(world, soldier, soldier.downedBy);
    const spare = spareBot(world);
    if (spare) changeSide(world, spare);
    updateFog(world);
  },
  onTimer: {
    respawn: (world, { player }) => spawn(world, player),
    fade({ tables }, { player }) {
      for (const soldier of tables.soldiers.ownedBy(player)) soldier.faded = true;
    },
    nextRound: startRound,
  },
  bot,
});
