import * as v from 'valibot';
import { defineLoader, savedColumns, savedFinite, savedNumber, savedNumbers } from '../../core/model.ts';
import { TERMS } from '../curves/polynomials.ts';
import { savedAscending, savedDistinct } from '../curves/saved.ts';
import { MOST_CELLS, type Sketch } from './sketch.ts';
import { KdiSummary } from './summary.ts';

const nonNegative = v.pipe(savedFinite, v.minValue(0));

const cells = v.pipe(
  v.object({ width: savedFinite, keys: savedAscending, moments: savedNumbers }),
  v.check(
    ({ width, keys, moments }) =>
      width === 2 ** Math.round(Math.log2(width)) &&
      width > 0 &&
      keys.every(Number.isSafeInteger) &&
      moments.length === TERMS * keys.length &&
      moments.every(
        (moment, at) => Math.abs(moment) <= moments[at - (at % TERMS)] && (at % TERMS > 0 || moment > 0),
      ),
    'Expected cells of a power-of-two width, with eight moments each',
  ),
);

const sketch = v.pipe(
  v.object({
    moments: v.object({
      count: nonNegative,
      min: savedNumber,
      max: savedNumber,
      meanAboveMin: savedFinite,
      rootSquares: nonNegative,
    }),
    content: v.lazy((content) => ('width' in Object(content) ? cells : savedDistinct)),
  }),
  v.check((each) => isConsistent(each), 'Expected cells that agree with the count and the range'),
);

export const loadKdiSummary = defineLoader(
  v.pipe(
    v.object({
      columns: savedColumns,
      rowCount: nonNegative,
      sketches: v.array(sketch),
      halving: v.optional(v.boolean(), false),
    }),
    v.check(
      ({ columns, sketches }) => columns.names.length === sketches.length,
      'Expected a sketch for each column',
    ),
  ),
  (state) => new KdiSummary(state),
);

function isConsistent({ moments: { count, min, max }, content }: Sketch): boolean {
  const [places, weights] =
    'width' in content
      ? [content.keys, content.moments.filter((_, at) => at % TERMS === 0)]
      : [content.values, content.weights];
  const placeOf = (value: number) => ('width' in content ? Math.floor(value / content.width) : value);
  if (places.length > MOST_CELLS || weights.reduce((sum, weight) => sum + weight, 0) !== count) return false;
  return count === 0 || (places[0] === placeOf(min) && places.at(-1) === placeOf(max));
}
