import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { element, find } from '../element.js';
import { figure, type Rates } from './rates.js';

const KEPT_SECONDS = 600;
const LEAST_SECONDS = 60;
/** A longer wait between two points, as while the tab is hidden, is drawn as a gap. */
const GAP_SECONDS = 10;
const HEIGHT = 130;
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((step) => [step, 2 * step, 5 * step]);

interface Chart {
  readonly title: string;
  readonly unit: Parameters<typeof figure>[1];
  /** The axis reaches at least this high, so that noise looks like noise. */
  readonly least: number;
  readonly lines: readonly [key: keyof Rates, colour: string, word?: string][];
}

const CHARTS: readonly Chart[] = [
  { title: 'Players', unit: '', least: 4, lines: [['players', '--accent']] },
  { title: 'Tick time', unit: 'ms', least: 1, lines: [['tickMs', '--gold']] },
  {
    title: 'Bytes',
    unit: 'B/s',
    least: 1000,
    lines: [
      ['sentPerSecond', '--accent', 'out'],
      ['receivedPerSecond', '--gold', 'in'],
    ],
  },
  { title: 'Datagram loss', unit: '%', least: 4, lines: [['lossPercent', '--danger']] },
];

type Point = { readonly seconds: number } & Partial<Rates>;

const colourOf = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const clockText = (seconds: number): string => new Date(seconds * 1000).toTimeString().slice(0, 8);

function optionsOf({ unit, least, lines }: Chart, pointed: () => void): UPlot.Options {
  const axis = { stroke: colourOf('--faint'), font: '11px system-ui, sans-serif', ticks: { show: false }, gap: 4 };
  return {
    width: 0,
    height: HEIGHT,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [pointed] },
    scales: {
      x: { range: (_plot, from, to) => [Math.min(from, to - LEAST_SECONDS), to] },
      y: { range: (_plot, _low, high) => [0, Math.max(least, (high ?? 0) * 1.15)] },
    },
    axes: [
      {
        ...axis,
        size: 22,
        incrs: [60, 120, 300, 600],
        grid: { show: false },
        values: (_plot, splits) => splits.map((seconds) => clockText(seconds).slice(0, 5)),
      },
      {
        ...axis,
        size: unit === 'B/s' ? 48 : 36,
        space: 26,
        ...(!unit && { incrs: WHOLE_STEPS }),
        grid: { stroke: colourOf('--raised'), width: 1 },
        values: (_plot, splits) => splits.map((value) => figure(value, unit).replace(/ ?ms|\/s/, '')),
      },
    ],
    series: [
      {},
      ...lines.map(([, colour]) => ({
        stroke: colourOf(colour),
        fill: `${colourOf(colour)}1f`,
        width: 2,
        points: { show: false },
      })),
    ],
  };
}

function addChart(chart: Chart, points: readonly Point[]): () => void {
  const [title, now, home] = [element('h2', { className: 'caption' }), element('p'), element('div')];
  find('#charts').append(element('section', { className: 'box', ariaLabel: chart.title }, title, now, home));

  /** The figures under the pointer, or else the newest. */
  function showFigures(): void {
    const pointed = points[plot?.cursor.idx ?? -1];
    const point = pointed ?? points.at(-1);
    title.textContent = pointed ? `${chart.title} at ${clockText(pointed.seconds)}` : chart.title;
    const figures = chart.lines.map(([key, colour, word]) => {
      const made = element('b', {}, figure(point?.[key], chart.unit), word ? element('small', {}, ` ${word}`) : '');
      made.style.color = `var(${colour})`;
      return made;
    });
    now.replaceChildren(...figures);
  }

  let plot: UPlot | undefined;
  new ResizeObserver(() => plot?.setSize({ width: home.clientWidth, height: HEIGHT })).observe(home);
  return () => {
    const data: UPlot.AlignedData = [
      points.map(({ seconds }) => seconds),
      ...chart.lines.map(([key]) => points.map((point) => point[key] ?? null)),
    ];
    if (plot) plot.setData(data);
    else plot = new UPlot({ ...optionsOf(chart, showFigures), width: home.clientWidth }, data, home);
    showFigures();
  };
}

/** Adds the charts. The result gives each of them one more point. */
export function addCharts(): (rates: Rates) => void {
  const points: Point[] = [];
  const drawers = CHARTS.map((chart) => addChart(chart, points));
  return (rates) => {
    const seconds = Date.now() / 1000;
    if (seconds - (points.at(-1)?.seconds ?? seconds) > GAP_SECONDS) points.push({ seconds: seconds - 1 });
    points.push({ seconds, ...rates });
    while (points[0].seconds < seconds - KEPT_SECONDS) points.shift();
    for (const draw of drawers) draw();
  };
}
