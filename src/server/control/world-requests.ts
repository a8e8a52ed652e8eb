import { z } from 'zod';
import type { Log } from '../../base/log.js';
import { game, options, parsed, text } from '../../gateway/request-fields.js';
import { audit } from '../../lobby/admin/audit-log.js';
import type { WorldCommands } from '../../lobby/admin/world-commands.js';
import { toJson } from '../../world/journal/to-json.js';

const world = z.union([z.int(), z.object({ game, key: text })]);
const account = z.union([z.int(), text]);
const fields = z.record(z.string(), z.unknown());

/** Carries out one of the commands of `tickwell` that concern worlds and saved data. */
export async function handleWorldRequest(
  worlds: WorldCommands,
  log: Log,
  command: string,
  body: unknown,
): Promise<object> {
  const given = <Shape extends z.ZodRawShape>(shape: Shape) => parsed(z.object(shape), body);
  const by = { name: `tickwell ${command}` };
  switch (command) {
    case 'worlds':
      return { worlds: await worlds.list(given({ game: game.optional(), after: z.int(), limit: z.int().min(1) })) };
    case 'run': {
      const params = given({ game, key: text.optional(), options });
      const { id, invite, game: name, key } = await worlds.run(params.game, params);
      return { message: `World ${id}${key === undefined ? '' : ` (${name}/${key})`} runs. Its invite is ${invite}` };
    }
    case 'kill': {
      const id = await worlds.kill(given({ world }).world);
      audit(log, by, `killed world ${id}`);
      return { message: `World ${id} is killed` };
    }
    case 'send': {
      const sent = given({ world, input: z.string(), payload: fields.optional() });
      return { message: `World ${await worlds.send(sent.world, sent.input, sent.payload)} has taken ${sent.input}` };
    }
    case 'saved': {
      const asked = given({ game, account });
      return { message: toJson(await worlds.saved(asked.game, asked.account)) };
    }
    case 'save': {
      const asked = given({ game, account, changes: fields });
      const id = await worlds.save(asked.game, asked.account, asked.changes);
      audit(
        log,
        by,
        `changed ${Object.keys(asked.changes).join(', ')} in the saved data of account ${id} in ${asked.game}`,
      );
      return { message: toJson(await worlds.saved(asked.game, id)) };
    }
    default:
      throw new Error(`The server has no command "${command}"`);
  }
}
