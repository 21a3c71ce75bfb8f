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
const [model, output] = [join(folder, 'model.json'), join(folder, 'output.csv')];

/** Each command with its usual rows, and what it must be told. */
const COMMANDS = [
  { name: 'scale', rows: 100_000 },
  { name: 'apply', rows: 100_000 },
  { name: 'discretize', rows: 100_000 },
  { name: 'correlate', rows: 100_000 },
  { name: 'density', rows: 100_000 },
  { name: 'smooth', rows: 100_000, given: '--columns x1 --target y' },
  { name: 'ica', rows: 10_000 },
  { name: 'classify', rows: 10_000, given: '--target kind' },
  { name: 'regress', rows: 10_000, given: '--target y' },
  { name: 'cluster', rows: 10_000 },
  { name: 'ordinate', rows: 500, quadratic: true },
  { name: 'test', rows: 200, quadratic: true, given: '--target kind' },
];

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
runCommand(['scale', fileOf(100), '--model', model]);

row(['Command', 'Rows', 'ms', 'MB', '100 rows: ms', '10× rows: ms', 'MB', 'time', 'memory']);
row(['---', ...Array(8).fill('--:')]);
for (const { name, rows, given, quadratic } of COMMANDS.filter(({ name }) => pattern.test(name))) {
  const [small, usual, large] = [100, rows, 10 * rows].map((size) => {
    const args = [
      name,
      ...(name === 'apply' ? [model] : []),
      fileOf(size),
      ...(given?.split(' ') ?? []),
      '-o',
      output,
    ];
    return [runCommand(args), runCommand(args)].sort((a, b) => a.ms - b.ms)[0];
  });
  row([
    `\`${name}\``,
    ...[rows, usual.ms, usual.peakMb, small.ms, large.ms, large.peakMb].map(whole),
    growth('time', large.ms / usual.ms, quadratic),
    growth('memory', large.peakMb / usual.peakMb, quadratic),
  ]);
}
rmSync(folder, { recursive: true });
if (flags.write) publish('commands');
