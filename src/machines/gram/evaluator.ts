import { KernelkitError } from '../../core/errors.ts';
import { decay, measurePanels, rowLengths } from '../../numeric/simd/generated/panels.ts';
import { f64s, type Workspace } from '../../numeric/simd/workspace.ts';
import type { Kernel, KernelName } from '../kernels.ts';
import { countRows, LANES, panelSize, type SparseRows, sparseSlots } from './panels.ts';

const [PRODUCT, SQUARED_DISTANCE, MANHATTAN] = [0, 1, 2];

/** What each kernel is a function of. */
const MEASURES: Record<KernelName, number> = {
  linear: PRODUCT,
  polynomial: PRODUCT,
  precomputed: PRODUCT,
  rbf: SQUARED_DISTANCE,
  'von-mises-fisher': SQUARED_DISTANCE,
  geodesic: SQUARED_DISTANCE,
  laplacian: MANHATTAN,
};

/** The slots that an {@link Evaluator} of these rows needs. `strip` has room for one panel's results. */
export function evaluatorSlots(rows: SparseRows, width: number, panelCount = 1) {
  return {
    ...sparseSlots(rows),
    lengths: f64s(countRows(rows), 'unfilled'),
    spare: f64s(width),
    panels: f64s(panelCount * panelSize(width), 'unfilled'),
    strip: f64s(countRows(rows) * LANES, 'unfilled'),
  };
}

/** Kernel values between fixed sparse rows and the rows that are loaded into the panels. */
export class Evaluator {
  readonly kernel: Kernel;
  readonly arrays: Workspace<ReturnType<typeof evaluatorSlots>>;

  constructor(kernel: Kernel, arrays: Evaluator['arrays']) {
    this.kernel = kernel;
    this.arrays = arrays;
    rowLengths(arrays.lengths, arrays.starts, arrays.values, arrays.lengths.length);
  }

  /** The products or distances of the rows `from` up to `to`: 16 for each row, panel after panel. */
  measure(out: Float64Array, from: number, to: number): Float64Array {
    const { panels, starts, indices, values, lengths, spare } = this.arrays;
    const count = panels.length / panelSize(spare.length);
    const measure = MEASURES[this.kernel.type];
    measurePanels(
      out,
      panels,
      count,
      spare.length,
      starts,
      indices,
      values,
      lengths,
      spare,
      from,
      to,
      measure,
    );
    const measures = out.subarray(0, count * (to - from) * LANES);
    if (this.kernel.type === 'geodesic') chordsToArcs(measures);
    return measures;
  }

  /** The kernel's values, laid out as by {@link measure}. By default every row's, in the strip. */
  evaluate(out = this.arrays.strip, from = 0, to = this.arrays.lengths.length): Float64Array {
    return applyProfile(this.kernel, this.measure(out, from, to));
  }

  /** Each sparse row's kernel value with itself. */
  diagonal(): Float64Array {
    const { lengths } = this.arrays;
    const isProduct = MEASURES[this.kernel.type] === PRODUCT;
    return isProduct ? applyProfile(this.kernel, lengths.slice()) : lengths.map(() => 1);
  }
}

function applyProfile({ type, gamma = 1, kappa, degree = 1, constant = 0 }: Kernel, values: Float64Array) {
  if (type === 'polynomial') raise(values, gamma, constant, degree);
  else if (type !== 'linear') decay(values, values.length, kappa ? kappa / 2 : gamma);
  return values;
}

/** The arc comes from the chord, since the arc cosine of a product loses half its digits near 1. */
function chordsToArcs(squares: Float64Array): void {
  for (let i = 0; i < squares.length; i++) squares[i] = 2 * Math.asin(Math.min(1, Math.sqrt(squares[i]) / 2));
}

function raise(products: Float64Array, gamma: number, constant: number, degree: number): void {
  for (let i = 0; i < products.length; i++) {
    const base = gamma * products[i] + constant;
    let value = base;
    for (let k = 1; k < degree; k++) value *= base;
    if (!(Math.abs(value) < 1e150)) {
      throw new KernelkitError('invalid-data', 'The polynomial kernel overflows. Lower its gamma or degree.');
    }
    products[i] = value;
  }
}
