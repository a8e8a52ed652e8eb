import type { PartyInfo } from '../../../wire/messages/lobby.js';
import { line } from '../line.js';
import { accountId, refuse, type TextCommand } from './command.js';

function linesOf({ code, members }: PartyInfo): string {
  const rows = members.map(({ id, name, connected }, i) =>
    line('member', id, name, i ? 'member' : 'leader', connected ? 'here' : 'away'),
  );
  return line('party', code) + rows.join('');
}

export const PARTY_COMMANDS: Record<string, TextCommand> = {
  party: {
    summary:
      'Show your party, or make one: party. Also party join <code>, party leave, party remove <account id>, party say <text>',
    async run({ session }, [action, ...rest], { parties }): Promise<string | void> {
      if (action === undefined) return linesOf(await parties.make(session));
      if (action === 'join')
        return linesOf(await parties.join(session, rest.join('') || refuse('A party code is required')));
      if (action === 'leave') return parties.leave(session);
      if (action === 'remove') return parties.leave(session, accountId(rest[0]));
      if (action === 'say') return parties.say(session, rest.join(' ').replaceAll('_', ' '));
      refuse('Unknown command');
    },
  },
};
