// npm run bench:commands -- [PATTERN] [--write]
// Times each command, with default options, from a CSV file to a CSV file at three sizes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeFileSheet } from '../src/io/node.ts';
import { runCommand } from './harness/command.ts';
import { growth, publish, row, whole } from './harness/report.ts';
import { makeData } from './survey/tables.ts';

const { values: flags, positionals } = parseArgs({
  options: { write: { type: 'boolean' } },
  allowPositionals: true,
});
const pattern = new RegExp(positionals[0] ?? '', 'i');
const folder = mkdtempSync(join(tmpdir(), 'kernelkit-bench-'));
const output = join(folder, 'output.csv');

/** Each command with its usual rows, what it must be told, and any model that it takes. */
const COMMANDS = [
  { name: 'scale', rows: 100_000 },
  { name: 'apply', rows: 100_000, model: 'scale' },
  { name: 'discretize', rows: 100_000 },
  { name: 'correlate', rows: 100_000 },
  { name: 'density', rows: 100_000 },
  { name: 'density --joint', rows: 100_000, given: '--columns x1,y' },
  { name: 'smooth', rows: 100_000, given: '--columns x1 --target y' },
  { name: 'ica', rows: 10_000 },
  { name: 'classify', rows: 10_000, given: '--target kind' },
  { name: 'regress', rows: 10_000, given: '--target y' },
  { name: 'regress --method kriging', rows: 2000, given: '--target y --coordinates x1,x8' },
  { name: 'regress --method svr', rows: 2000, given: '--target y', quadratic: true },
  { name: 'apply --level 0.9', rows: 10_000, model: 'regress' },
  { name: 'cluster', rows: 10_000 },
  { name: 'ordinate', rows: 500, quadratic: true },
  { name: 'test', rows: 200, quadratic: true, given: '--target kind' },
];

const modelOf = (command: string) => join(folder, `${command}.json`);
const fileOf = (rows: number) => join(folder, `${rows}.csv`);

for (const rows of new Set([100, ...COMMANDS.flatMap(({ rows }) => [rows, 10 * rows])])) {
  const { table, y, labels } = makeData('ordinary', rows);
  const rounded = [...table.columns, y].map((column, j) => [
    table.names[j] ?? 'y',
    column.map((value) => Math.round(1e5 * value) / 1e5),
  ]);
  await writeFileSheet(fileOf(rows), {
    ...Object.fromEntries(rounded),
    kind: labels.map((label) => 'abc'[label]),
  });
}
runCommand(['scale', fileOf(100), '--model', modelOf('scale')]);
runCommand(['regress', fileOf(2000), '--target', 'y', '--model', modelOf('regress')]);

row(['Command', 'Rows', 'ms', 'MB', '100 rows: ms', '10× rows: time, memory']);
row(['---', ...Array(5).fill('--:')]);
for (const { name, rows, given, model, quadratic } of COMMANDS.filter(({ name }) => pattern.test(name))) {
  const [small, usual, large] = [100, rows, 10 * rows].map((size) => {
    const args = [
      ...name.split(' '),
      ...(model ? [modelOf(model)] : []),
      fileOf(size),
      ...(given?.split(' ') ?? []),
      '-o',
      output,
    ];
    return [runCommand(args), runCommand(args)].sort((a, b) => a.ms - b.ms)[0];
  });
  row([
    `\`${name}\`${quadratic ? ' (Gram)' : ''}`,
    ...[rows, usual.ms, usual.peakMb, small.ms].map(whole),
    `${growth('time', large.ms / usual.ms, quadratic)}, ${growth('memory', large.peakMb / usual.peakMb, quadratic)}`,
  ]);
}
rmSync(folder, { recursive: true });
if (flags.write) publish('commands');
