// After a measurement, a client asks its server to stop the world and report it. The report is read from the rules'
// own rows, with no grid, rounding or delta, and what the client has decoded must agree with it.
import { STEP } from './rules.js';

/** A report covers the view and this much around it, which is more than any server rounds a view out by. */
const MARGIN = 1024;
const TOLERANCE = STEP / 2 + 1e-6;

const inView = (row, own, view, margin) =>
  !view || (Math.abs(row.x - own.x) < view.width / 2 + margin && Math.abs(row.y - own.y) < view.height / 2 + margin);

export function truthFor(own, cells, foods, { view }) {
  const around = (rows) => rows.filter((row) => inView(row, own, view, MARGIN));
  return {
    own: { x: own.x, y: own.y },
    cells: around(cells).map(({ player, x, y, radius }) => ({ player, x, y, radius })),
    foods: around(foods).map(({ x, y }) => ({ x, y })),
    cellCount: cells.length,
    foodCount: foods.length,
    steered: cells.filter((cell) => cell.targetX !== undefined).length,
    meanRadius: cells.reduce((sum, cell) => sum + cell.radius, 0) / cells.length,
  };
}

const agree = (row, real) =>
  row.player === real.player &&
  ['x', 'y', 'radius'].every((field) => !(field in real) || Math.abs(row[field] - real[field]) <= TOLERANCE);

/** What is wrong with the `{ cells, foods }` that a client holds, as a list of sentences. */
export function faultsOf(held, truth, load) {
  const faults = [];
  if (truth.cellCount !== load.players) faults.push(`The world has ${truth.cellCount} cells, not ${load.players}`);
  if (truth.foodCount !== load.foods) faults.push(`The world has ${truth.foodCount} foods, not ${load.foods}`);
  // A cell that was just eaten has no target until its player's next send.
  if (truth.steered < truth.cellCount / 2) faults.push(`Only ${truth.steered} cells have a target`);
  for (const table of ['cells', 'foods']) {
    const unmatched = new Set(truth[table]);
    for (const row of held[table]) {
      const real = truth[table].find((candidate) => unmatched.has(candidate) && agree(row, candidate));
      if (!unmatched.delete(real))
        faults.push(`The client's ${table} hold ${JSON.stringify(row)}, and the server's do not`);
    }
    for (const real of unmatched)
      if (inView(real, truth.own, load.view, 0)) faults.push(`The client's ${table} lack ${JSON.stringify(real)}`);
  }
  return faults;
}
