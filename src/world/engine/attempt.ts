import { UndoFailed } from './resources.js';
import type { Running, Simulation } from './simulation.js';
import type { Step } from './step.js';

/** A rule that threw, and was undone. */
export interface Thrown {
  /** As the author writes it: `tick`, `on.buy`. */
  readonly rule: string;
  readonly error: unknown;
  /** A step that throws when it is run in its place. */
  readonly step: Step;
}

/** Either some form of the step has run, or the last of `thrown` has stopped all of it. */
export interface Attempt {
  readonly ran: Step | undefined;
  readonly rejection?: string;
  readonly thrown: readonly Thrown[];
}

/** A step is run again without each part that throws. After so many tries its parts get savepoints of their own. */
const PLAIN_TRIES = 2;
const NOTHING: readonly Thrown[] = [];

function ownRule({ data }: Simulation, step: Step): string {
  if (step.kind === 'input') return `on.${step.name}`;
  if (step.kind === 'server') return `onServer.${step.name}`;
  if (step.kind === 'result') return `onResult.${data.calls.get(step.call)?.name}`;
  if (step.kind === 'returned') return 'onReturned';
  if (step.kind === 'transfer') return step.refusal === undefined ? 'leave' : 'onTransferFailed';
  if (step.kind === 'arrive') return 'join';
  if (step.kind === 'saved') return 'savedChanged';
  if (step.kind === 'clock') return 'onTimer';
  if (step.kind === 'presence') return step.connected ? 'back' : 'away';
  return step.kind === 'rename' ? 'renamed' : step.kind === 'wait' ? 'onTimer' : step.kind;
}

/** The rule that has just thrown. */
export function ruleThatThrew(simulation: Simulation, step: Step): string {
  const { part, timer } = simulation.running;
  if (part === 'own' || part === 'checks') return ownRule(simulation, step);
  return part === 'timer' ? `onTimer.${timer}` : part === 'leave' ? 'leave' : 'step';
}

/** The step without the part that threw, if it can do without that. */
function without(step: Step, { part, player }: Running): Step | undefined {
  // Players whose `leave` throws would arrive without what it saves, so they stay.
  if (step.kind === 'transfer' && step.refusal === undefined)
    return { ...step, refusal: 'The game failed as the players left' };
  const { skipsLeave = [] } = step;
  const leaver = part === 'leave' ? player : step.kind === 'leave' && step.player;
  if (leaver) return skipsLeave.includes(leaver) ? undefined : { ...step, skipsLeave: [...skipsLeave, leaver] };
  if (step.kind === 'tick' && part === 'controls') {
    const controls = new Map(step.controls);
    controls.delete(player);
    return { ...step, controls };
  }
  const hasHappened = ['presence', 'rename', 'result', 'transfer', 'saved'].includes(step.kind);
  return hasHappened && !step.skipsRule ? { ...step, skipsRule: true } : undefined;
}

function retry(simulation: Simulation, given: Step, first: unknown): Attempt {
  const { data, running } = simulation;
  const thrown: Thrown[] = [];
  let step = given;
  let error = first;
  const dropPart = (cause: unknown, whole: Step): Step => {
    if (cause instanceof UndoFailed) throw cause;
    thrown.push({ rule: ruleThatThrew(simulation, step), error: cause, step: given });
    step = without(whole, running) as Step;
    return step;
  };
  for (let tries = 1, isolates = false; ; tries++) {
    if (error instanceof UndoFailed) throw error;
    // A list that has outgrown its field is found after all the rules, so whose fault that is takes a try of its own.
    if (running.part === 'checks' && !isolates) isolates = true;
    else if (without(step, running)) dropPart(error, step);
    else return { ran: undefined, thrown: [{ rule: ruleThatThrew(simulation, step), error, step }] };
    isolates ||= tries >= PLAIN_TRIES;
    data.resources.rewind = undefined;
    try {
      const rejection = simulation.apply(step, isolates ? dropPart : undefined);
      return { ran: step, rejection, thrown };
    } catch (next) {
      error = next;
    }
  }
}

/** Runs as much of a step as does not throw. The world is then just as if `ran` had been the step. */
export function attempt(simulation: Simulation, step: Step): Attempt {
  try {
    return { ran: step, rejection: simulation.apply(step), thrown: NOTHING };
  } catch (error) {
    return retry(simulation, step, error);
  }
}
