// Draws the scan speeds as bars on one linear scale.
import { figure, times } from './report.js';

const WIDTH = 720;
const LABEL_WIDTH = 110;
const LONGEST_BAR = 480;
const ROW_HEIGHT = 44;
const TOP = 56;
const OURS = '#2563eb';
const THEIRS = '#9ca3af';

export function plotScans(results) {
  const speed = ({ facts }, ms) => facts.units / ms / 1000;
  const fastest = Math.max(...results.map((result) => speed(result, result.scan.ours)));
  const bar = (y, value, colour, label) => {
    const width = Math.max(1, Math.round((value / fastest) * LONGEST_BAR));
    return `<rect x="${LABEL_WIDTH}" y="${y}" width="${width}" height="15" fill="${colour}"/><text x="${LABEL_WIDTH + width + 6}" y="${y + 12}">${label}</text>`;
  };
  const rows = results.map((result, row) => {
    const y = TOP + row * ROW_HEIGHT;
    const ours = speed(result, result.scan.ours);
    const theirs = speed(result, result.scan.theirs);
    return [
      `<text x="${LABEL_WIDTH - 8}" y="${y + 20}" text-anchor="end">${result.workload}</text>`,
      bar(y, ours, OURS, `${figure(ours)} (${times(result.scan.ratio)})`),
      bar(y + 17, theirs, THEIRS, `${figure(theirs)} ${result.scan.peer}`),
    ].join('');
  });
  const height = TOP + results.length * ROW_HEIGHT;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13" fill="#111827">
<rect width="100%" height="100%" fill="#fff"/>
<text x="${LABEL_WIDTH}" y="22" font-size="15" font-weight="bold">Scan speed, million UTF-16 units a second</text>
<text x="${LABEL_WIDTH}" y="42"><tspan fill="${OURS}">acor-wasm</tspan> and <tspan fill="#6b7280">the best JavaScript peer</tspan></text>
${rows.join('\n')}
</svg>
`;
}
