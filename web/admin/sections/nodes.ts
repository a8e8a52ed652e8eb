import type { NodeReport } from '../../../src/wire/messages/admin.js';
import { find } from '../../element.js';
import type { AdminApi, Part } from '../admin-api.js';
import { addCharts } from '../charts.js';
import { tableIn } from '../grid.js';
import { figure, type Rates, ratesOf, sum } from '../rates.js';

function workersOf({ workers, workerRestarts }: NodeReport['vitals']): string {
  if (!workers?.length) return 'none';
  const busiest = Math.round(100 * Math.max(...workers.map(({ busy }) => busy)));
  return `${workers.length}, up to ${busiest}% busy${workerRestarts ? `, ${workerRestarts} replaced` : ''}`;
}

/** The charts of all nodes together, and a table of each. */
export function nodesPart(admin: AdminApi): Part {
  const chart = addCharts();
  const show = tableIn<NodeReport & Rates>(find('#nodes'), {
    idOf: ({ node }) => node,
    cells: {
      Node: ({ node }) => node,
      Role: ({ role }) => role,
      Sessions: ({ sessions }) => sessions.total,
      Players: ({ players }) => players,
      Worlds: ({ vitals }) => sum(Object.values(vitals.worlds)),
      'Socket workers': ({ vitals }) => workersOf(vitals),
      Tick: ({ tickMs }) => figure(tickMs, 'ms'),
      Out: ({ sentPerSecond }) => figure(sentPerSecond, 'B/s'),
      In: ({ receivedPerSecond }) => figure(receivedPerSecond, 'B/s'),
      Loss: ({ lossPercent }) => figure(lossPercent, '%'),
    },
  });
  let earlier: NodeReport[] = [];
  return async () => {
    const nodes = await admin.read<NodeReport[]>('/nodes', { limit: 0 });
    find('main').hidden = false;
    find('main').classList.toggle('one-node', nodes.length === 1);
    chart(ratesOf(earlier, nodes));
    show(nodes.map((node) => ({ ...node, ...ratesOf(earlier, [node]) })));
    earlier = nodes;
  };
}
