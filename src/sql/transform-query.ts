import { KernelkitError, show } from '../core/errors.ts';
import { normalQuantile } from '../numeric/normal.ts';
import { type ColumnScale, TAIL } from '../scaling/column-scale.ts';
import { Polyline } from '../scaling/curves/polyline.ts';
import { lagrangePolynomials, TERMS } from '../scaling/curves/polynomials.ts';
import { Spline } from '../scaling/curves/spline.ts';
import type { KdiModel } from '../scaling/kdi-model.ts';
import {
  type Dialect,
  dialectOf,
  double,
  INFINITY,
  numberOrNull,
  qualified,
  type SqlOptions,
  type TableName,
} from './dialect.ts';

/** A curve of more pieces than this would make megabytes of SQL. */
const MOST_PIECES = 5000;

/** Working values, each defined by a subquery from those before it, and the result. */
interface Steps {
  working: [name: string, expression: string][];
  result: string;
}

/**
 * A query that gives a table with the model's columns scaled, and its other columns as they are. It matches
 * `model.transform` to 1e-9. NULL and NaN give NULL.
 *
 * @example run(`CREATE TABLE scaled AS ${transformSql(model, 'orders')}`)
 */
export function transformSql(model: KdiModel, table: TableName, options: SqlOptions = {}): string {
  const dialect = dialectOf(options);
  if (model?.kind !== 'kdi') {
    throw new KernelkitError(
      'invalid-model',
      `Only a "kdi" model can be written as SQL, but got ${show(model?.kind ?? model)}.`,
    );
  }
  const columns = model.curves.map((scale, j) => stepsFor(scale, model, `kernelkit_${j + 1}_`, dialect));
  let source = qualified(table, dialect);
  for (let depth = 0; columns.some(({ working }) => depth < working.length); depth++) {
    const defined = columns.flatMap(({ working }) => working.slice(depth, depth + 1));
    source = `(SELECT *,${defined.map(([name, expression]) => `\n  ${expression} AS ${name}`).join(',')}\nFROM ${source}) AS step${depth + 1}`;
  }
  const dropped = columns.flatMap(({ working }) => working.map(([name]) => name));
  const replaced = columns.map(
    ({ result }, j) => [dialect.identifier(model.columns.names[j]), result] as const,
  );
  return `SELECT ${dialect.star(dropped, replaced)}\nFROM ${source}`;
}

function stepsFor(
  scale: ColumnScale,
  { output, outside }: KdiModel,
  prefix: string,
  dialect: Dialect,
): Steps {
  const working: Steps['working'] = [];
  const define = (name: string, expression: string) => {
    working.push([prefix + name, expression]);
    return prefix + name;
  };
  const x = define('x', numberOrNull(scale.name, dialect));
  if (Number.isNaN(scale.min)) return { working, result: 'CAST(NULL AS DOUBLE)' };

  const [min, max] = [double(scale.min), double(scale.max)];
  const refuse = (complaint: string) =>
    dialect.fail(`Column ${JSON.stringify(scale.name)} has ${complaint}.`);
  const cases = [
    `WHEN ${x} IS NULL THEN NULL`,
    `WHEN abs(${x}) = ${INFINITY} THEN ${refuse('an infinite value')}`,
  ];
  if (outside === 'error')
    cases.push(`WHEN ${x} < ${min} OR ${x} > ${max} THEN ${refuse('a value outside the fitted range')}`);
  const [low, high] = [scale.at(scale.min), scale.at(scale.max)];
  let inside = double(low);
  if (scale.min < scale.max) {
    const slope = double((high - low) / (scale.max - scale.min));
    const onward = (end: string) => (outside === 'extrapolate' ? ` + (${x} - ${end}) * ${slope}` : '');
    cases.push(
      `WHEN ${x} <= ${min} THEN ${double(low)}${onward(min)}`,
      `WHEN ${x} >= ${max} THEN ${double(high)}${onward(max)}`,
    );
    inside = levelOf(x, scale, define, dialect);
    if (output === 'normal') inside = normalScoreOf(define('level', inside), define);
  }
  return { working, result: `CASE ${cases.join(' ')} ELSE ${inside} END` };
}

type Define = (name: string, expression: string) => string;

function levelOf(x: string, scale: ColumnScale, define: Define, { item }: Dialect): string {
  const { edges, powers } = piecesOf(scale);
  const piece = define('piece', search(x, edges, 0, edges.length - 1));
  const widths = edges.subarray(1).map((edge, i) => edge - edges[i]);
  const u = define('u', `least(1e0, greatest(0e0, (${x} - ${item(edges, piece)}) / ${item(widths, piece)}))`);
  return `least(1e0, ${horner(
    powers.map((values) => item(values, piece)),
    u,
  )})`;
}

/** A curve's edges, and for each power of u its coefficient in every piece. */
function piecesOf({ shape, name }: ColumnScale): { edges: Float64Array; powers: Float64Array[] } {
  if (shape instanceof Spline && shape.levels.length <= MOST_PIECES + 1) {
    const { edges, coefficients } = shape.toState();
    const powers = Array.from({ length: TERMS }, (_, k) => coefficients.filter((_, at) => at % TERMS === k));
    return { edges, powers: [shape.levels, ...powers] };
  }
  if (shape instanceof Polyline && shape.toState().knots.length <= MOST_PIECES + 1) {
    const { knots, levels } = shape.toState();
    return { edges: knots, powers: [levels, levels.subarray(1).map((level, i) => level - levels[i])] };
  }
  const message = `The curve of column ${show(name)} is too fine to write as SQL, which takes up to ${MOST_PIECES} pieces. Fit it with a larger alpha.`;
  throw new KernelkitError('limit-exceeded', message, { column: name });
}

/** The one-based number of the piece that holds x, by bisection. */
function search(x: string, edges: Float64Array, first: number, end: number): string {
  if (end - first === 1) return String(end);
  const middle = (first + end) >> 1;
  return `CASE WHEN ${x} < ${double(edges[middle])} THEN ${search(x, edges, first, middle)} ELSE ${search(x, edges, middle, end)} END`;
}

/** Neither engine has the normal quantile. It is close to a polynomial in ln(−ln p), which is interpolated. */
function normalScoreOf(level: string, define: Define): string {
  const [from, to] = [Math.log(Math.LN2), Math.log(-Math.log(TAIL))];
  const [middle, half] = [(from + to) / 2, (to - from) / 2];
  const nodes = Array.from({ length: 16 }, (_, i) => Math.cos((Math.PI * (i + 0.5)) / 16));
  const scores = nodes.map((node) => -normalQuantile(Math.exp(-Math.exp(middle + half * node))));
  const basis = lagrangePolynomials(nodes);
  const coefficients = nodes.map((_, k) => scores.reduce((sum, score, i) => sum + score * basis[i][k], 0));
  const tail = `least(${level}, 1 - ${level})`;
  const s = define(
    's',
    `(ln(-ln(greatest(${tail}, ${double(TAIL)} + ${tail} / 2))) - ${double(middle)}) / ${double(half)}`,
  );
  return `sign(${level} - 5e-1) * (${horner(coefficients.map(double), s)})`;
}

function horner(coefficients: readonly string[], variable: string): string {
  return coefficients.reduceRight((rest, coefficient) => `${coefficient} + ${variable} * (${rest})`);
}
