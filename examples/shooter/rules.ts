import type { Player, Row, World } from 'tickwell';
import { bot } from './bot.js';
import { updateFog } from './fog.js';
import { enemyOf, HEALTH, type Shooter, shooter, type Team } from './game.js';
import { loadLevel } from './level-file.js';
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

function win(world: World<Shooter>, team: Team): void {
  world.globals.winner = team;
  for (const { player, kills } of world.tables.members) world.score(player, kills);
  world.timers.set('nextRound', { afterMs: BREAK_MS });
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
    const team = world.groups.members('blue').length < world.groups.members('red').length ? 'blue' : 'red';
    world.groups.add(team, player);
    world.tables.members.add({ player, team, name: world.players.info(player).name });
    spawn(world, player);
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
    const [{ kills }] = world.tables.members.ownedBy(player);
    if (kills && !world.globals.winner) world.score(player, kills);
  },
  step,
  tick(world) {
    // Every player has stepped by now, so two who shoot each other in one tick both fall.
    for (const soldier of world.tables.soldiers) if (soldier.downedBy) down(world, soldier, soldier.downedBy);
    updateFog(world);
  },
  onTimer: {
    respawn: (world, { player }) => spawn(world, player),
    fade({ tables }, { player }) {
      for (const soldier of tables.soldiers.ownedBy(player)) soldier.faded = true;
    },
    nextRound(world) {
      Object.assign(world.globals, { red: 0, blue: 0, winner: undefined });
      world.tables.soldiers.clear();
      for (const member of world.tables.members) {
        Object.assign(member, { kills: 0, deaths: 0 });
        world.timers.clear('respawn', member.player);
        spawn(world, member.player);
      }
    },
  },
  bot,
});
