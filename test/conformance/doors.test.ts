// The library, the built command and the workbench's engine give the same numbers for the same table.
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { optionsOf } from '../../src/core/decisions.ts';
import { runPlan } from '../../src/core/plan.ts';
import { createRandom } from '../../src/core/random.ts';
import * as library from '../../src/index.ts';
import * as io from '../../src/io/node.ts';
import { commandLine } from '../../workbench/call.ts';
import { execute } from '../../workbench/engine/execute.ts';
import { FileCache } from '../../workbench/engine/file-cache.ts';
import { fileOf } from '../../workbench/engine/products.ts';
import { programOf } from '../../workbench/engine/program.ts';
import { scratch, toCsv } from '../support/cli.ts';
import { parseColumns } from '../support/shared.ts';

const { normal, uniform } = createRandom(7);
const column = (cell) => Array.from({ length: 60 }, (_, row) => cell(row));
const measured = (cell) => column((row) => Number(cell(row).toFixed(3)));
const id = column((row) => `S${row + 1}`);
const kind = column(() => (uniform() < 0.5 ? 'oak' : 'elm'));
const height = measured((row) => (kind[row] === 'oak' ? 12 : 5) + normal());
const TREES = {
  id,
  height,
  girth: measured((row) => 100 * Math.exp(height[row] / 10 + 0.3 * normal())),
  shade: measured(uniform).map((value, row) => (row % 17 === 3 ? null : value)),
  soil: column((row) => (row === 8 ? null : ['clay', 'sand', 'loam'][Math.floor(3 * uniform())])),
  kind,
};
const taxa = Array.from({ length: 14 }, (_, j) => [
  `taxon_${j}`,
  column(
    (row) => Math.floor(Math.exp(2.5 * normal() + (j < 3 && kind[row] === 'oak' ? 2 : 0))) + Number(j === 0),
  ),
]);
const COUNTS = { id, ...Object.fromEntries(taxa), kind };

const scores = ({ selection, scores }) => selection.substitute(scores);
const effect = ({ rSquared, pValue }) => ({ r_squared: [rSquared], p_value: [pValue] });

/** For each command: its flags, and the library's call and table. */
const CASES = [
  {
    command: 'scale',
    flags: { target: 'kind', alpha: 'auto' },
    call: (sheet, options = { target: 'kind', alpha: 'auto' }) => library.scale(sheet, options),
    table: (result, sheet) => sheet.replace(result.scaled),
  },
  {
    command: 'density',
    flags: { by: 'kind' },
    call: (sheet, options = { by: 'kind' }) => library.density(sheet, options),
    table: (result) => [...result.tables()][0],
  },
  {
    command: 'density',
    flags: { joint: true, columns: ['girth', 'shade'] },
    call: (sheet, options = { columns: ['girth', 'shade'] }) => library.jointDensity(sheet, options),
  },
  {
    command: 'smooth',
    flags: { columns: ['shade'], target: 'girth' },
    call: (sheet, options = { columns: ['shade'] }) => library.smooth(sheet, 'girth', options),
  },
  {
    command: 'ica',
    call: library.separate,
    table: ({ selection, model }) => selection.substitute(model.transform(selection.data)),
  },
  ...[
    ['classify', TREES, 'kind'],
    ['classify', COUNTS, 'kind'],
    ['regress', TREES, 'girth'],
  ].map(([command, data, target]) => ({
    ...{ command, data, flags: { target }, joins: true },
    call: (sheet, options) =>
      (command === 'classify' ? library.classify : library.regress)(sheet, target, options),
    table: ({ output }) => output,
  })),
  {
    command: 'cluster',
    flags: { target: 'kind' },
    joins: true,
    call: (sheet, options = { target: 'kind' }) => library.cluster(sheet, options),
    table: ({ selection, clusterer }) => selection.append({ cluster: clusterer.labels }),
  },
  ...[TREES, COUNTS].flatMap((data) => [
    {
      command: 'ordinate',
      data,
      flags: { target: 'kind' },
      joins: true,
      call: library.ordinate,
      table: scores,
    },
    {
      ...{
        command: 'test',
        data,
        flags: { target: 'kind', permutations: '199' },
        joins: true,
        table: effect,
      },
      call: (sheet, options = { permutations: 199 }) => library.testEffect(sheet, 'kind', options),
    },
  ]),
  { command: 'discretize', call: library.discretize, inWorkbench: false },
  {
    command: 'correlate',
    call: library.correlate,
    table: (result) => result.correlations,
    inWorkbench: false,
  },
];

const csvOf = async (table) => new TextDecoder().decode(await io.writeSheet(table));

/** Every column of `expected`, to the last bit. Of a test's table, the first row is the target's. */
function expectColumns(actual, expected) {
  const columns = parseColumns(actual);
  for (const [name, values] of Object.entries(parseColumns(expected)))
    expect('p_value' in columns ? columns[name].slice(0, values.length) : columns[name], name).toEqual(
      values,
    );
}

function runEngine(call, files) {
  const opened = Object.entries(files).map(([name, columns]) => new File([toCsv(columns)], name));
  return execute(call, new FileCache(opened), async (plan) => runPlan(plan));
}

const tableOf = async (run) => (await fileOf(run, 'output')).text();

/** Runs the code that the page shows, with the names that it imports, and gives its table. */
async function runProgram(program, dir) {
  let table;
  const scope = {
    ...library,
    ...io,
    Readable,
    readFileSheet: (name, options) => io.readFileSheet(dir.path(name), options),
    writeFileSheet: (_name, given) => io.writeFileSheet(dir.path('program.csv'), given),
  };
  const log = (rSquared, pValue) => (table = effect({ rSquared, pValue }));
  const body = program.replace(/^import (\{.*\}) from .*$/gm, 'const $1 = scope;');
  await new Function('scope', 'console', `return (async () => {${body}})()`)(scope, { log });
  return table ? csvOf(table) : dir.read('program.csv');
}

for (const each of CASES) {
  const { command, data = TREES, flags = {}, call, table = (result) => result.table } = each;
  const request = { command, file: 'data.csv', flags };
  const line = commandLine(request).replace(/^kernelkit | --output.*/g, '');

  describe(`${line}${data === COUNTS ? ', on counts' : ''}`, () => {
    it('gives one answer from the library, its decisions, the command, the engine and its code', async () => {
      const dir = scratch({ 'data.csv': data });
      const sheet = await io.readFileSheet(dir.path('data.csv'));
      const result = call(sheet);
      const expected = await csvOf(table(result, sheet));
      expect(await csvOf(table(call(sheet, optionsOf(result.decisions)), sheet))).toBe(expected);

      const { json } = dir.run(`${line} --json --output out.csv --threads 1`);
      expectColumns(dir.read('out.csv'), expected);
      expect(optionsOf(json.decisions)).toEqual(JSON.parse(JSON.stringify(optionsOf(result.decisions))));
      if (each.inWorkbench === false) return;

      const run = await runEngine(request, { 'data.csv': data });
      expect(await tableOf(run)).toBe(dir.read('out.csv'));
      expectColumns(dir.read('out.csv'), await runProgram(programOf(run), dir));
    });

    if (!each.joins) return;
    it('changes no number when the target moves to the metadata', async () => {
      const { [flags.target]: target, ...rest } = data;
      const about = { id: id.toReversed(), [flags.target]: target.toReversed() };
      const files = { 'data.csv': rest, 'about.csv': about };
      const expected = await tableOf(await runEngine(request, { 'data.csv': data }));
      const moved = await runEngine({ ...request, flags: { ...flags, metadata: 'about.csv' } }, files);
      expectColumns(await tableOf(moved), expected);
      expectColumns(expected, await runProgram(programOf(moved), scratch(files)));
    });
  });
}

it('applies a saved model as the library does', async () => {
  const dir = scratch({ 'data.csv': TREES });
  const sheet = await io.readFileSheet(dir.path('data.csv'));
  const { model } = library.regress(sheet, 'girth');
  dir.write('model.json', library.saveModel(model));
  const expected = await csvOf(library.createApplier(model, { level: 0.9 }).apply(sheet));
  expect(dir.run('apply model.json data.csv --level 0.9').stdout).toBe(expected);
});
