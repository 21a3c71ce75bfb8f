// Finds an order of the rows in which they depend on each other, as a time series does.
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { show, toDigits } from '../../core/errors.ts';
import type { Comparison } from '../../machines/inference/comparison.ts';
import type { Square } from '../../machines/inference/pairs.ts';
import { serialDependence } from '../../machines/inference/serial.ts';
import type { Role, Selection } from '../../schema/select.ts';
import { datesIn, timesOf } from '../roles.ts';

/**
 * The standard errors that an autocorrelation must reach. Where a column tells the time, dependence is to be expected,
 * and the bound is the normal's 20% point. The order of a file is often only that of its groups: there it is the 1% point.
 */
const LEAST_Z = { time: 0.84, rows: 2.33 };

/** An autocorrelation below this raises a level of 0.05 by less than 0.005. */
const LEAST_CORRELATION = 0.01;

/** Each row's time, if the rows are to be taken as a series. `comparisons` are of the target and the covariates. */
export function chooseOrder(
  selection: Selection,
  given: Role | undefined,
  comparisons: readonly { comparison: Comparison; role: Role }[],
  gram: Square,
): { times?: Float64Array; decision: Decision } {
  const decide = (value: Role, reason: string) => ({
    times: timesOf(selection, value),
    decision: { option: 'order', value, reason },
  });
  if (given !== undefined) return decide(given, GIVEN);
  const dated = datesIn(selection).map(({ name, times }) => ({
    value: name as Role,
    bound: LEAST_Z.time,
    times,
  }));
  // A number that varies within subjects, such as their age, may be the time of their visits.
  const visits = comparisons
    .filter(
      ({ comparison: { hypothesis, scheme } }) =>
        hypothesis.term.values && hypothesis.blocks && scheme === 'within',
    )
    .map(({ comparison, role }) => ({
      value: role,
      bound: LEAST_Z.time,
      times: comparison.hypothesis.term.values as Float64Array,
    }));
  const isBlocked = comparisons.some(({ comparison }) => comparison.hypothesis.blocks);
  const inRows = {
    value: 'rows',
    bound: LEAST_Z[isBlocked ? 'time' : 'rows'],
    times: Float64Array.from(selection.rows),
  };
  for (const { value, bound, times } of [...dated, ...visits, inRows]) {
    for (const { comparison } of comparisons) {
      const found = serialDependence(comparison, gram, times);
      if (!found || !(found.z > bound && found.correlation > LEAST_CORRELATION)) continue;
      const order = value === 'rows' ? 'the table' : typeof value === 'string' ? show(value) : 'their values';
      const fact = `In the order of ${order}, neighbouring samples are alike (autocorrelation ${toDigits(found.correlation, 2)}), and their ${show(comparison.hypothesis.term.name)} has a pattern.`;
      return decide(
        value,
        `${fact} So they are tested as a series. If they are independent, pass order: 'none'.`,
      );
    }
  }
  return decide('none', DEFAULT);
}
