import { z } from 'zod';

const world = z.int();
const game = z.string().max(100);
const options = z.record(z.string(), z.unknown()).optional();
const request = z.unknown().optional();
const credentials = { name: z.string().max(1000), password: z.string().max(1000) };

const command = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ command: z.literal(name), ...shape });

/** What every message from an SDK client must have, so that it can be answered. */
export const envelopeSchema = z.looseObject({ id: z.int() });

export const requestSchema = z.discriminatedUnion('command', [
  command('hello', { protocol: z.int(), token: z.string().max(1000).optional(), unlessInUse: z.boolean().optional() }),
  command('guest', {}),
  command('signIn', credentials),
  command('register', credentials),
  command('games', {}),
  command('worlds', {}),
  command('run', { game, options }),
  command('kill', { world }),
  command('join', {
    world,
    game: game.optional(),
    spectate: z.boolean().optional(),
    resume: z.boolean().optional(),
    request,
  }),
  command('play', { game, options, request }),
  command('leave', {}),
  command('ping', {}),
  command('udp', {}),
  command('webrtc', { offer: z.string().max(16_384) }),
]);

export type SdkRequest = z.infer<typeof requestSchema>;
