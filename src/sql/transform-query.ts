import { KernelkitError } from '../core/errors.ts';
import { inOrder, type Tensor } from '../core/graph/tensor.ts';
import type { Model } from '../core/model.ts';
import { parseOptions } from '../core/options.ts';
import { sumOf } from '../numeric/vectors.ts';
import {
  type ExportOptions,
  exportOptions,
  type Output,
  type ScoringGraph,
  scoringGraph,
} from '../workflow/graph.ts';
import {
  aliased,
  type Dialect,
  dialectOf,
  double,
  type Named,
  qualified,
  type SqlOptions,
  sqlOptions,
  type TableName,
} from './dialect.ts';
import { compound, sql, type Term, writeTerms } from './terms.ts';
import { Translator } from './translate.ts';

/** A query holds at most this many numbers and operations. */
const MOST_TERMS = 200_000;
/** A table is one literal, of which a row reads one number, so this many count as a term. A query is then up to 20 MB. */
const LOOKED_UP = 5;

/**
 * A query that gives a table with a model's results, as `apply` would: scaled columns in their own places, or
 * predictions after the others. It matches the model to 1e-9. NULL and NaN are missing.
 *
 * @example run(`CREATE TABLE scaled AS ${transformSql(model, 'orders')}`)
 */
export function transformSql(model: Model, table: TableName, options?: SqlOptions & ExportOptions): string {
  const { level, ...settings } = parseOptions({ ...sqlOptions, ...exportOptions }, options);
  const dialect = dialectOf(settings);
  const graph = scoringGraph(model, { level });
  requireRoom(graph);
  const translator = new Translator(dialect);
  const results = graph.outputs.flatMap((output) => columnsOf(output, translator, dialect));
  const { refusals } = translator;
  const check = refusals.length ? compound(['\nWHERE CASE', ...refusals, '\n  ELSE TRUE END']) : '';
  const { texts, source, working } = writeTerms(
    [...results.map(({ term }) => term), check],
    qualified(table, dialect),
  );
  const read = new Set(graph.inputs.map(({ name }) => name));
  const inPlace = (name: string) => graph.outputs[0].name === 'transformed' && read.has(name);
  const named = (replaces: boolean) =>
    results.flatMap(({ name }, k): Named[] =>
      inPlace(name) === replaces ? [[dialect.identifier(name), texts[k]]] : [],
    );
  const added = named(false);
  return `SELECT ${dialect.star(working, named(true))}${added.length ? `,${aliased(added)}` : ''}\nFROM ${source}${texts.at(-1)}`;
}

function columnsOf({ name, value, names, labels }: Output, translator: Translator, dialect: Dialect) {
  const terms = translator.termsOf(value);
  const prefix = name === 'probabilities' ? 'probability_' : '';
  if (names)
    return names.map((each, k): { name: string; term: Term } => ({
      name: prefix + each,
      term: sql`${terms[k]}`,
    }));
  const isNumeric = labels?.every((label) => typeof label === 'number');
  const items = labels?.map((label) => (isNumeric ? double(Number(label)) : dialect.text(String(label))));
  return [{ name, term: items ? translator.item(dialect.list(items), terms[0]) : terms[0] }];
}

/** Refuses, by the largest step and before any text is made, a query that would be too long. */
function requireRoom({ steps }: ScoringGraph): void {
  const counted = new Set<Tensor>();
  const sizes = steps.map(({ value }) => {
    const own = inOrder([value], (tensor) => counted.has(tensor));
    for (const tensor of own) counted.add(tensor);
    return own.reduce((total, tensor) => total + sizeOf(tensor), 0);
  });
  const total = sumOf(sizes);
  if (total <= MOST_TERMS) return;
  const { kind } = steps[sizes.indexOf(Math.max(...sizes))];
  throw new KernelkitError(
    'limit-exceeded',
    `The ${kind} step makes a query of ${total} terms, and the limit is ${MOST_TERMS}. Export the model as ONNX, and run that in onnxruntime.`,
  );
}

function sizeOf({ operation, width }: Tensor): number {
  const cells = (tables: readonly ArrayLike<number>[]) => tables.reduce((sum, { length }) => sum + length, 0);
  if (operation.op === 'kernel sums') return cells(operation.basis) + cells(operation.weights);
  if (operation.op === 'product') return cells(operation.weights);
  if (operation.op === 'category') return operation.codes.size;
  return 'tables' in operation ? Math.ceil(cells(operation.tables) / LOOKED_UP) : width;
}
