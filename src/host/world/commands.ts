import { SPECTATORS } from '../../wire/frames/world-frame.js';
import type { WorldCommand } from '../protocol/messages.js';
import type { HostedWorld } from './hosted-world.js';
import { seeAway } from './saved-data.js';

/** Carries out what the server tells a world, and expects no answer to. */
export function handleCommand(world: HostedWorld, command: WorldCommand): void {
  const { frameBuilder, frames, channels, inputs, data } = world;
  const exists = (viewer: number): boolean => viewer === SPECTATORS || frameBuilder.has(viewer);
  if (command.type === 'discard') world.discard();
  if (world.isClosed) return;
  frames.isDue = true;
  switch (command.type) {
    case 'presence':
      if (data.roster.players.get(command.player)?.connected === !command.connected) {
        inputs.controls.forget(command.player);
        world.run({ kind: 'presence', player: command.player, connected: command.connected });
      }
      if (command.isGone && !world.pause) seeAway(world, command.player);
      break;
    case 'party': {
      const { player, party } = command;
      if (data.roster.players.get(player)?.party !== party)
        world.run({ kind: 'party', player, party, skipsRule: true });
      break;
    }
    case 'rename': {
      const { player, name, guest } = command;
      const seated = data.roster.players.get(player);
      if (seated && (seated.name !== name || seated.guest !== guest))
        world.run({ kind: 'rename', player, name, guest });
      break;
    }
    case 'watch':
      if (exists(command.viewer)) frameBuilder.watch(command.viewer);
      break;
    case 'unwatch':
      frameBuilder.unwatch(command.viewer);
      inputs.controls.forgetUnanswered(command.viewer);
      break;
    case 'open':
      if (exists(command.viewer) && world.runsGameCode)
        channels.open(command.link, frameBuilder.viewer(command.viewer), command.path);
      break;
    case 'data':
      if (!world.isWaiting) channels.receive(command.link, command.data);
      break;
    case 'close':
      frames.afterNext(() => channels.close(command.link));
      break;
    case 'retry':
      world.receive(command.player, command.input, true);
      break;
    case 'stopAwaiting':
      world.stopAwaitingPlayers();
      break;
    case 'stop':
      world.stop(command.ending);
  }
}
