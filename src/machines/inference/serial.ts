// Rows that follow each other in time are not exchangeable, if the tested term follows time too.
import { gather } from '../../core/table.ts';
import { groupCodes, membersOf } from '../../numeric/groups.ts';
import { differencesOf, dot, sumOf } from '../../numeric/vectors.ts';
import type { Comparison } from './comparison.ts';
import { LinearModel, subtractProjections } from './linear-model.ts';
import { type Packed, pack, rowStart, type Square } from './pairs.ts';
import { innovations, whiteningFilter } from './whitening.ts';

/** With fewer blocks than this, changes of sign give under 128 arrangements, and little power. */
const LEAST_FLIPPED = 8;

interface Course {
  /** The units of each cell, in order of time. */
  series: number[][];
  /** Whether the term is unlike in neighbours, as treatments that take turns are. */
  alternates: boolean;
}

/** `undefined` if the term is as alike in neighbours as chance would make it. */
function courseOf({ hypothesis, layout, basis }: Comparison, times: Float64Array): Course | undefined {
  if (layout.units || layout.moving) return undefined;
  const own = gather(times, hypothesis.rows);
  const series = membersOf(layout.cells).map((units) => units.sort((a, b) => own[a] - own[b]));
  const vectors = basis.tested.slice(0, basis.counts[0]);
  let [excess, steps] = [0, 0];
  for (const units of series.filter(({ length }) => length > 2)) {
    steps += units.length - 1;
    for (const values of vectors.map((vector) => gather(vector, units))) {
      excess += dot(values.subarray(1), values) + dot(values, values) / units.length;
    }
  }
  // One standard error: the data's own dependence is held to a stricter bound.
  return Math.abs(excess) * Math.sqrt(steps / vectors.length) > 1
    ? { series, alternates: excess < 0 }
    : undefined;
}

const entry = ({ pairs, diagonal }: Packed, i: number, j: number) =>
  i === j ? diagonal[i] : pairs[rowStart(Math.max(i, j)) + Math.min(i, j)];

/**
 * The lag-1 autocorrelation of what the whole model leaves, and how many standard errors that is above its mean in
 * shuffled rows. Groups that take turns may each be a series of their own, so that is tried too. `undefined` if the
 * order cannot matter to this comparison.
 */
export function serialDependence(comparison: Comparison, gram: Square, times: Float64Array) {
  const course = courseOf(comparison, times);
  if (!course) return undefined;
  const { hypothesis, project, basis } = comparison;
  const matrix = pack(gram, hypothesis.rows, (values) => subtractProjections(project(values), basis.tested));
  const whole = autocorrelationIn(matrix, course.series);
  const { term, rows } = hypothesis;
  if (!course.alternates || term.values) return whole;
  const byGroup = course.series.flatMap((units) =>
    membersOf(groupCodes(units.map((unit) => term.codes[rows[unit]]))).map((members) =>
      members.map((t) => units[t]),
    ),
  );
  const within = autocorrelationIn(matrix, byGroup);
  return within.z > whole.z ? within : whole;
}

function autocorrelationIn(matrix: Packed, series: number[][]) {
  let [excess, variance] = [0, 0];
  for (const units of series.filter(({ length }) => length > 2)) {
    const size = units.length;
    let [neighbours, sum, squares] = [0, 0, 0];
    for (let i = 1; i < size; i++) {
      neighbours += entry(matrix, units[i], units[i - 1]);
      for (let j = 0; j < i; j++) {
        const value = entry(matrix, units[i], units[j]);
        sum += value;
        squares += value * value;
      }
    }
    const mean = sum / rowStart(size);
    excess += neighbours - (size - 1) * mean;
    variance += (size - 1) * (1 - 2 / size) * (squares / rowStart(size) - mean * mean);
  }
  return { correlation: excess / sumOf(matrix.diagonal), z: excess / Math.sqrt(variance) };
}

/** The comparison for rows that depend on those before them in `times`, or a sentence on why there is none. */
export function inSeries(comparison: Comparison, gram: Square, times: Float64Array): Comparison | string {
  const course = courseOf(comparison, times);
  if (!course) return comparison;
  const { series } = course;
  const { hypothesis, basis, project } = comparison;
  const cells =
    hypothesis.blocks && groupCodes(Array.from(hypothesis.rows, (row) => hypothesis.blocks?.[row] as number));
  const count = cells ? membersOf(cells).length : 0;
  if (cells && count >= LEAST_FLIPPED)
    return { ...comparison, scheme: 'signs', design: { type: 'flips', cells, count } };

  const filter = filterFor(comparison, gram, course);
  const long = series.filter(({ length }) => length > filter.length);
  const whiten = (values: Float64Array) => innovations(values, long, filter);
  const lengths = long.map(({ length }) => length + 1 - filter.length);
  const model = new LinearModel(
    Int32Array.from(lengths.flatMap((length, cell) => Array(length).fill(cell))),
    basis.covariates.map(whiten),
  );
  const tested = model.extension(basis.tested.map(whiten));
  if (tested.length < basis.tested.length || model.df <= tested.length)
    return 'The series is too short to test.';
  let end = 0;
  const ends = Int32Array.from(lengths, (length) => (end += length));
  return {
    ...comparison,
    model,
    scheme: 'runs',
    design: {
      type: 'series',
      ends,
      runLength: Math.round(Math.sqrt(hypothesis.rows.length / series.length)),
    },
    basis: { ...basis, tested, covariates: model.basis },
    project: (values) => model.residuals(whiten(project(values))),
  };
}

/**
 * It is enough that the term's innovations are independent (Box and Jenkins). Groups and a trend have none, so then the
 * filter is that of what the whole model leaves of the data.
 */
function filterFor(
  { hypothesis, project, basis }: Comparison,
  gram: Square,
  { series, alternates }: Course,
): Float64Array {
  const { term, rows } = hypothesis;
  const values = gather(term.values ?? term.codes, rows);
  const steps = series.flatMap((units) => [...differencesOf(gather(values, units))]);
  const turns = steps.filter((step, t) => step * steps[t - 1] < 0).length;
  // A random walk turns at every second step, and an autoregression more often.
  if (term.values && 4 * turns > steps.length) {
    const [own] = basis.tested;
    return whiteningFilter((i, j) => own[i] * own[j], series, project);
  }
  const residuals = (given: Float64Array) => subtractProjections(project(given), basis.tested);
  const matrix = pack(gram, rows, residuals);
  return whiteningFilter((i, j) => entry(matrix, i, j), series, residuals, {
    vectors: basis.tested,
    alternates,
  });
}
