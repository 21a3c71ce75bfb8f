import { gather } from '../../core/table.ts';
import { groupCodes, membersOf } from '../../numeric/groups.ts';
import { dot, mean, sumOf } from '../../numeric/vectors.ts';
import { type Comparison, columnsOf } from './comparison.ts';
import { unitCodes } from './layout.ts';
import { pack, type Square } from './pairs.ts';
import type { Variables } from './statistics.ts';

/** The term's sums of squares in a Gram matrix: McArdle and Anderson's R² and pseudo-F. */
export interface Partition {
  /** The share of the variance among the samples that the term adds to the rest of the model. */
  rSquared: number;
  /** The pseudo-F, among the units that are exchanged. */
  statistic: number;
  /** The term's degrees of freedom, and those left to the units. */
  df: [number, number];
}

/** A residual sum of squares below this share of the matrix's trace is rounding error. */
export const NO_VARIANCE = 1e-13;

/** What the permutations of a Gram matrix need, and its partition. */
export function gramVariables(
  comparison: Comparison,
  gram: Square,
): { variables: Variables; partition: Partition } {
  const { hypothesis, basis, model, project, rowModel, layout, scheme } = comparison;
  const { rows, term } = hypothesis;
  const matrix = pack(gram, rows, project);
  const trace = rows.reduce((sum, row) => sum + Math.abs(gram[row][row]) + Math.abs(gram[row][rows[0]]), 0);
  const total = sumOf(matrix.diagonal);
  if (total <= NO_VARIANCE * trace) for (const values of [matrix.pairs, matrix.diagonal]) values.fill(0);

  const df = basis.counts[0];
  const explained = basis.tested.slice(0, df).reduce((sum, vector) => sum + packedForm(matrix, vector), 0);
  const partition: Partition = {
    rSquared: explained && rowShare(gram, rows, rowModel.extension(columnsOf(term, rows))),
    statistic: explained && explained / df / (Math.max(0, total - explained) / (model.df - df)),
    df: [df, model.df - df],
  };
  const isOneWay = !term.values && model.basis.length === 0 && !layout.cells.some(Boolean);
  if (!isOneWay || basis.studentized || scheme === 'runs' || scheme === 'signs') {
    return { variables: { type: 'term', matrix, basis }, partition };
  }
  const groups = groupCodes(
    unitCodes(
      layout,
      rows.map((row) => term.codes[row]),
    ),
  );
  const weights = Float64Array.from(membersOf(groups), ({ length }) => 1 / length);
  return { variables: { type: 'groups', matrix, groups, weights }, partition };
}

function packedForm({ pairs, diagonal }: ReturnType<typeof pack>, vector: Float64Array): number {
  let sum = 0;
  for (let i = 0, start = 0; i < vector.length; start += i++) {
    sum += vector[i] * (2 * dot(pairs.subarray(start, start + i), vector) + diagonal[i] * vector[i]);
  }
  return sum;
}

/** tr(HG) / tr(G), for the centred Gram matrix G of some rows, and the projection H on some orthonormal vectors. */
function rowShare(gram: Square, rows: Int32Array, vectors: Float64Array[]): number {
  const column = new Float64Array(rows.length);
  let [explained, total] = [0, 0];
  for (const [i, row] of rows.entries()) {
    gather(gram[row], rows, column);
    total += column[i] - mean(column);
    for (const vector of vectors) explained += vector[i] * dot(column, vector);
  }
  return explained / total;
}

/** What the permutations of separate columns need. Those with no residual variance are left out. */
export function columnVariables({ hypothesis, project, basis }: Comparison, all: readonly Float64Array[]) {
  const [columns, kept]: [Float64Array[], number[]] = [[], []];
  for (const [j, values] of all.entries()) {
    const own = gather(values, hypothesis.rows);
    const residuals = project(own);
    const squares = dot(residuals, residuals);
    if (!(squares > NO_VARIANCE ** 2 * dot(own, own))) continue;
    const length = Math.sqrt(squares);
    for (let unit = 0; unit < residuals.length; unit++) residuals[unit] /= length;
    columns.push(residuals);
    kept.push(j);
  }
  const [count] = basis.counts;
  const linear = { ...basis, tested: basis.tested.slice(0, count), counts: [count] };
  return { variables: { type: 'columns', columns, basis: linear } as const, kept };
}
