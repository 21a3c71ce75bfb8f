// The coverage of `regress`'s intervals and quantiles on rows that it never saw: every fourth.
// Usage: tsx bench/intervals.ts FILE.csv... Each file's target is its column `target`, or else its last.
import { basename } from 'node:path';
import { regress, toTable } from '../src/index.ts';
import { readFileSheet } from '../src/io/node.ts';
import { select } from '../src/schema/select.ts';

const LEVELS = [0.5, 0.9, 0.95];

const totals = LEVELS.map(() => 0);
const paths = process.argv.slice(2);
console.log(['table', 'rows', ...LEVELS, 'narrow half', 'wide half', 'width ratio'].join('\t'));
for (const path of paths) {
  const sheet = await readFileSheet(path);
  const target = (sheet.find('target') ?? sheet.fields[sheet.fields.length - 1]).name;
  const y = select(sheet, { target, text: true }).numbers();
  const hidden = Float64Array.from(y, (value, row) => (row % 4 ? value : Number.NaN));
  const { model } = regress(sheet.replace(toTable({ [target]: hidden })), target);
  const tested = [...y.keys()].filter((row) => row % 4 === 0 && !Number.isNaN(y[row]));
  const intervals = LEVELS.map((level) => model.predictInterval(sheet, { level }));
  const covered = (rows: number[], { lower, upper } = intervals[1]) =>
    rows.filter((row) => lower[row] <= y[row] && y[row] <= upper[row]).length / rows.length;
  const width = (row: number) => intervals[1].upper[row] - intervals[1].lower[row];
  const byWidth = tested.toSorted((a, b) => width(a) - width(b));
  const halves = [byWidth.slice(0, tested.length >> 1), byWidth.slice(tested.length >> 1)];
  const [narrow, wide] = halves.map((rows) => rows.reduce((sum, row) => sum + width(row), 0) / rows.length);
  const shares = intervals.map((each) => covered(tested, each));
  for (const [k, share] of shares.entries()) totals[k] += share / paths.length;
  const figures = [...shares, ...halves.map((rows) => covered(rows)), wide / narrow];
  console.log([basename(path, '.csv'), y.length, ...figures.map((each) => each.toFixed(3))].join('\t'));
}
console.log(['mean', '', ...totals.map((total) => total.toFixed(3))].join('\t'));
