import { defineGame, t } from 'tickwell';
import { goodsField } from '../goods.js';

export const MAX_MEMBERS = 30;
export const MAX_APPLICANTS = 10;

const person = t.record({ account: t.int(), name: t.string() });

/** All that a bank knows. It sends this to the town after each change. */
export const vaultFields = {
  goods: goodsField,
  members: t.list(person, MAX_MEMBERS),
  applicants: t.list(person, MAX_APPLICANTS),
};

/** One world for each guild, with the guild's name as its key. Nobody enters it: it lives on the town's letters. */
export const bank = defineGame({
  id: 'bank',
  name: 'Realm: guild bank',
  description: 'Use it from the town',
  lasting: true,
  entry: 'server',
  seats: { max: 1 },
  globals: vaultFields,
  serverInputs: {
    apply: { account: t.int(), name: t.string() },
    admit: { account: t.int(), applicant: t.int() },
    deposit: { account: t.int(), goods: goodsField },
    withdraw: { account: t.int(), goods: goodsField },
  },
});

export type Bank = typeof bank;
