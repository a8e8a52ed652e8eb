import type { Player, World } from 'tickwell';
import { enemyOf, MATCH_SIDE, type Shooter, TEAMS, type Team } from './game.js';

const peopleOn = ({ groups, players }: World<Shooter>, team: Team): Player[] =>
  groups.members(team).filter((player) => !players.info(player).bot);

/** Those of a team whom the queue has put there. */
export const matchedOn = ({ groups, players }: World<Shooter>, team: Team): Player[] =>
  groups.members(team).filter((player) => players.info(player).team !== undefined);

const smallerBy = (sizeOf: (team: Team) => number): Team => (sizeOf('blue') < sizeOf('red') ? 'blue' : 'red');

/** The side that a newcomer plays on. There is none for a person who comes to a match that is full. */
export function sideFor(world: World<Shooter>, player: Player): Team | undefined {
  const { team, party, bot } = world.players.info(player);
  if (team !== undefined) return TEAMS[team];
  const smaller = smallerBy((side) => world.groups.members(side).length);
  if (bot) return smaller;
  if (world.globals.match) {
    const side = smallerBy((each) => peopleOn(world, each).length);
    return peopleOn(world, side).length < MATCH_SIDE ? side : undefined;
  }
  // A party stays together for as long as bots can make the sides even.
  const hasRoomByFriend = (side: Team): boolean => {
    const people = peopleOn(world, side);
    return people.length < world.options.bots / 2 && people.some((other) => world.players.info(other).party === party);
  };
  return (party !== undefined && TEAMS.find(hasRoomByFriend)) || smaller;
}

/** A bot whose side has two players more than the other. */
export function spareBot({ groups, players }: World<Shooter>): Player | undefined {
  const larger = TEAMS.find((team) => groups.members(team).length > groups.members(enemyOf(team)).length + 1);
  return larger && groups.members(larger).findLast((player) => players.info(player).bot);
}
