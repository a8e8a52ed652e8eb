import type { FieldSpec } from './field.js';

const TURN = 2 * Math.PI;

/** Whether a field changes smoothly, so that a moment between two ticks is drawn with a value between theirs. */
export function isSmooth(spec: FieldSpec): boolean {
  return spec.kind === 'optional'
    ? isSmooth(spec.of)
    : spec.kind === 'angle' || (spec.kind === 'number' && !spec.integer);
}

/** The value `share` of the way from one tick's to the next. An angle takes the short way round. */
export function blendValue(spec: FieldSpec, from: unknown, to: unknown, share: number): unknown {
  if (typeof from !== 'number' || typeof to !== 'number' || !isSmooth(spec)) return from;
  const change = to - from;
  const isAngle = (spec.kind === 'optional' ? spec.of : spec).kind === 'angle';
  return from + (isAngle ? change - TURN * Math.round(change / TURN) : change) * share;
}
