import type { World } from 'tickwell';
import { covers, inWords, minus, plus } from '../goods.js';
import { town } from '../town/game.js';
import { type Bank, bank, MAX_APPLICANTS, MAX_MEMBERS } from './game.js';

const NOT_BY_MAIL = { reject: 'A bank takes only letters from the town' };
const NO_MEMBER = { reject: 'You are not a member of this guild' };

const isMember = (world: World<Bank>, account: number): boolean =>
  world.globals.members.some((member) => member.account === account);

function sendStatement(world: World<Bank>, to: number): void {
  const { goods, members, applicants } = world.globals;
  world.post(town, to, 'statement', { goods, members, applicants });
}

export default bank.rules({
  onServer: {
    /** The first to apply founds the guild. A member who applies again only gets a statement. */
    apply(world, person, { from }) {
      if (!from) return NOT_BY_MAIL;
      const { globals } = world;
      if (!globals.members.length) globals.members.push(person);
      if (!isMember(world, person.account)) {
        const others = globals.applicants.filter(({ account }) => account !== person.account);
        globals.applicants = [...others, person].slice(-MAX_APPLICANTS);
      }
      sendStatement(world, from.id);
    },
    admit(world, { account, applicant }, { from }) {
      if (!from) return NOT_BY_MAIL;
      if (!isMember(world, account)) return NO_MEMBER;
      const { globals } = world;
      const person = globals.applicants.find((each) => each.account === applicant);
      if (!person) return { reject: 'They are not waiting to join' };
      if (globals.members.length >= MAX_MEMBERS) return { reject: `A guild has at most ${MAX_MEMBERS} members` };
      globals.members.push(person);
      globals.applicants = globals.applicants.filter((each) => each.account !== applicant);
      sendStatement(world, from.id);
    },
    deposit(world, { account, goods }, { from }) {
      if (!from) return NOT_BY_MAIL;
      if (!isMember(world, account)) return NO_MEMBER;
      world.globals.goods = plus(world.globals.goods, goods);
      sendStatement(world, from.id);
    },
    withdraw(world, { account, goods }, { from }) {
      if (!from) return NOT_BY_MAIL;
      if (!isMember(world, account)) return NO_MEMBER;
      if (!covers(world.globals.goods, goods)) return { reject: `The bank does not hold ${inWords(goods)}` };
      world.globals.goods = minus(world.globals.goods, goods);
      world.post(town, from.id, 'payout', { account, goods });
      sendStatement(world, from.id);
    },
  },

  /** The hero had left the town, so the goods go back into the vault. */
  onReturned(world, letter) {
    if (!letter.is(town, 'payout')) return;
    world.globals.goods = plus(world.globals.goods, letter.payload.goods);
    if (letter.to.id) sendStatement(world, letter.to.id);
  },
});
