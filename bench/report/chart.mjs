/** A horizontal bar chart of durations, as SVG that reads on a light page and on a dark one. */

import { duration } from '../support/figures.mjs';

const [WIDTH, LABELS, BARS, ROW, TOP] = [820, 330, 400, 30, 48];

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('`', '');

/** `bars` are `{label, ms, isOurs}`. The scale is linear and begins at zero. */
export function barChart(title, bars) {
  const longest = Math.max(...bars.map(({ ms }) => ms));
  const height = TOP + ROW * bars.length + 10;
  const rows = bars
    .toSorted((a, b) => a.ms - b.ms)
    .flatMap(({ label, ms, isOurs }, index) => {
      const [y, width] = [TOP + ROW * index, Math.max(1, Math.round((BARS * ms) / longest))];
      return [
        `<text x="${LABELS - 10}" y="${y + 15}" text-anchor="end">${escaped(label)}</text>`,
        `<rect x="${LABELS}" y="${y}" width="${width}" height="20" rx="2" fill="${isOurs ? '#4263eb' : '#adb5bd'}"/>`,
        `<text x="${LABELS + width + 8}" y="${y + 15}">${duration(ms)}</text>`,
      ];
    });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="sans-serif" font-size="13" fill="#212529">`,
    `<title>${escaped(title)}</title>`,
    `<rect width="${WIDTH}" height="${height}" rx="6" fill="#fff"/>`,
    `<text x="16" y="28" font-size="15" font-weight="bold">${escaped(title)}</text>`,
    ...rows,
    '</svg>\n',
  ].join('\n');
}
