import type { ReplayFrame } from 'tickwell/client';
import { type AnyState, type Row, rolesOf, rowsOf, type Schema } from '../state/shape.js';

/** A row that would cross the whole space within this time has jumped, and is not slid there. */
const JUMP_MS = 1500;

/** Returns what gives the state at any share of the way between two frames. Only rows that move are copied. */
export function between({ tables, space }: Schema, from: ReplayFrame, to: ReplayFrame): (share: number) => AnyState {
  const farthest = (Math.max(space?.width ?? 0, space?.height ?? 0) * (to.time - from.time)) / JUMP_MS;
  const placed = tables.flatMap((table) => {
    const { x, y, radius, width, height } = rolesOf(table);
    if (!x || !y) return [];
    const fields = [x, y, radius, width, height].filter((name) => name !== undefined);
    const later = new Map(rowsOf(to.state, table).map((row) => [row.id, row]));
    const rows = rowsOf(from.state, table);
    const changes = rows.map((row) => {
      const next = later.get(row.id);
      const change = next && fields.map((name) => Number(next[name]) - Number(row[name]));
      return change?.some(Boolean) && Math.hypot(change[0], change[1]) <= farthest ? change : undefined;
    });
    const move = (row: Row, change: number[], share: number): Row => ({
      ...row,
      ...Object.fromEntries(fields.map((name, i) => [name, Number(row[name]) + change[i] * share])),
    });
    return (share: number) => [table.name, rows.map((row, i) => (changes[i] ? move(row, changes[i], share) : row))];
  });
  return (share) => ({ ...from.state, ...Object.fromEntries(placed.map((at) => at(share))) });
}
