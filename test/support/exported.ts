// An exported model must give what `apply` gives.
import { expect } from 'vitest';
import { createApplier } from '../../src/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { transformSql } from '../../src/sql/index.ts';
import { scoringGraph } from '../../src/workflow/graph.ts';
import { openDuckDb } from './duckdb.ts';
import { expectClose } from './expect.ts';
import { runOnnx } from './onnx.ts';

const NOT_EXPORTED = [
  'density',
  'smoother',
  'kdi-summary',
  'cluster-tree',
  'mean-shift',
  'dbscan',
  'hyperplane',
  'kriging',
  'regression-kriging',
  'dissimilarity',
];

export const isExportable = (model) =>
  !(model.steps ?? [model]).some(({ kind }) => NOT_EXPORTED.includes(kind));

/** For each output of the graph, the names of its columns in a table, and the library's values for them. */
export function expectedOutputs(model, data, options = {}) {
  const { outputs } = scoringGraph(model, options);
  const level = outputs.length === 3 ? (options.level ?? 0.9) : undefined;
  const sheet = createApplier(model, { level }).apply(data);
  return outputs.map(({ name, names = [name], labels }) => {
    const columns = names.map((each) => (name === 'probabilities' ? `probability_${each}` : each));
    const fields = columns.map((each) => sheet.field(each));
    const values = fields.map((field) =>
      labels
        ? Array.from({ length: sheet.rowCount }, (_, row) => String(field.cell(row) ?? ''))
        : field.numbers(),
    );
    return { name, columns, values, isLabel: labels !== undefined };
  });
}

/** `found` gives an output's columns. They must agree to `tolerance` of each column's range. */
export function expectOutputs(outputs, found, tolerance) {
  for (const output of outputs) {
    const columns = found(output);
    expect(columns, output.name).toHaveLength(output.values.length);
    for (const [j, expected] of output.values.entries()) {
      if (output.isLabel) {
        expect(columns[j].map((label) => (Number.isNaN(label) ? '' : String(label ?? '')))).toEqual(expected);
        continue;
      }
      const present = expected.filter(Number.isFinite);
      const range = output.name === 'probabilities' ? 1 : Math.max(...present) - Math.min(...present) || 1;
      expectClose(
        columns[j].map((value) => value ?? Number.NaN),
        expected,
        { absolute: tolerance * range, relative: 0 },
      );
    }
  }
}

/** Checks the outputs of an ONNX runtime, each one column or an array of them. */
export function expectOnnxOutputs(results, model, data, options) {
  const columnsOf = ({ name }) => (Array.isArray(results[name][0]) ? results[name] : [results[name]]);
  expectOutputs(expectedOutputs(model, data, options), columnsOf, 1e-6);
}

export async function expectSameInOnnx(model, data, options) {
  expectOnnxOutputs(await runOnnx(toOnnx(model, options), data), model, data, options);
}

/** Checks the records that a query gave, in the order of the rows. */
export function expectRecords(records, model, data, options, tolerance = 1e-9) {
  const columnsOf = ({ columns }) => columns.map((name) => records.map((record) => record[name]));
  expectOutputs(expectedOutputs(model, data, options), columnsOf, tolerance);
}

export async function expectSameInSql(model, data, options) {
  const { run, close } = await openDuckDb({ rows: data });
  const records = await run(transformSql(model, 'rows', options)).finally(close);
  expectRecords(records, model, data, options);
}
