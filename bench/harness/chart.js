// The results as an SVG of bars. It paints its own background, so it reads the same on a light page and a dark one.

const MEASURES = [
  { key: 'cpuMsPerTick', title: 'CPU per tick, ms', digits: 1 },
  { key: 'bytesPerClientTick', title: 'Bytes per client per tick', digits: 0, without: ['floor', 'lean'] },
];
const LABELS = { tickwell: 'Tickwell', colyseus: 'Colyseus', cbor: 'CBOR', floor: 'No game', lean: 'Lean' };
const MARGIN = 20;
const PANEL = 390;
const LABEL = 76;
const LONGEST_BAR = 240;
const LINE = 24;
const STYLE = `
    text { font: 13px system-ui, sans-serif; fill: #1f2328 }
    .title { font-weight: 600 }
    .page { fill: #fff; stroke: #d1d9e0 }
    .bar { fill: #8c959f }
    .tickwell { fill: #0969da }
    @media (prefers-color-scheme: dark) {
      text { fill: #e6edf3 }
      .page { fill: #0d1117; stroke: #3d444d }
      .tickwell { fill: #4493f8 }
    }
  `;

const text = (x, y, content, kind) => `<text x="${x}" y="${y}"${kind ? ` class="${kind}"` : ''}>${content}</text>`;

/** Each panel has a scale of its own, from zero. */
function panel(x, y, load, servers, { key, title, digits, without }) {
  const bars = Object.entries(servers).filter(([name]) => !without?.includes(name));
  const largest = Math.max(...bars.map(([, result]) => result[key]));
  const shapes = bars.flatMap(([name, result], index) => {
    const top = y + LINE * (index + 1);
    const width = Math.max(1, Math.round((LONGEST_BAR * result[key]) / largest) || 0);
    const value = result[key].toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
    return [
      text(x, top, LABELS[name]),
      `<rect x="${x + LABEL}" y="${top - 13}" width="${width}" height="17" rx="2" class="bar ${name}"/>`,
      text(x + LABEL + width + 6, top, value),
    ];
  });
  return [text(x, y, `${load}: ${title}`, 'title'), ...shapes];
}

export function chartOf(results) {
  const shapes = [];
  let y = MARGIN + 12;
  for (const [load, servers] of Object.entries(results)) {
    shapes.push(...MEASURES.flatMap((measure, i) => panel(MARGIN + i * PANEL, y, load, servers, measure)));
    y += LINE * (Object.keys(servers).length + 1) + 16;
  }
  shapes.push(text(MARGIN, y, 'Shorter is better. Each panel has its own scale.'));
  const width = 2 * MARGIN + MEASURES.length * PANEL - 20;
  const height = y + MARGIN;
  const lines = [
    '<title>CPU per tick and bytes per client for each load and server</title>',
    `<style>${STYLE}</style>`,
    `<rect x="0.5" y="0.5" width="${width - 1}" height="${height - 1}" rx="6" class="page"/>`,
    ...shapes,
  ];
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img">\n  ${lines.join('\n  ')}\n</svg>\n`;
}
