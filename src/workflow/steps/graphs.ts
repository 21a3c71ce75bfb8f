// The scoring of the steps that exist only in pipelines, for export.
import { DAY } from '../../core/dates.ts';
import { indicator, softmax } from '../../core/graph/functions.ts';
import { join, type Tensor } from '../../core/graph/tensor.ts';
import { splitColumns } from '../../numeric/products.ts';
import type { imputer, standardizer } from './columnwise.ts';
import { type calendar, PERIODS, WEEKDAYS } from './dates.ts';
import type { discriminant, gaussianBayes } from './gaussian-classes.ts';
import type { leastSquares } from './least-squares.ts';
import type { pca } from './pca.ts';

type Fitted<Kind extends { create(state: never): unknown }> = ReturnType<Kind['create']>;

export function calendarGraph({ dates }: Fitted<typeof calendar>, x: Tensor): Tensor {
  const [origins, scales] = [new Float64Array(x.width), new Float64Array(x.width).fill(1)];
  const features = dates.flatMap(({ column, origin, cycles }) => {
    [origins[column], scales[column]] = [origin, 1 / DAY];
    const days = x.pick([column]).over(DAY);
    return cycles.map((cycle) => {
      const turns = days.over(PERIODS[cycle]);
      if (cycle !== 'weekday')
        return days.ifMissing(
          0,
          turns
            .plus([0, 0.25])
            .times(2 * Math.PI)
            .map('sin'),
        );
      const weekday = days.map('floor').minus(turns.map('floor').times(PERIODS.weekday));
      return days.ifMissing(0, indicator(weekday, [...WEEKDAYS.keys()]));
    });
  });
  return join([x.minus(origins).times(scales), ...features]);
}

export function imputerGraph({ fills, marked }: Fitted<typeof imputer>, x: Tensor): Tensor {
  return join([x.ifMissing(fills), ...(marked?.length ? [x.pick(marked).ifMissing(1, 0)] : [])]);
}

export function standardizerGraph({ means, deviations }: Fitted<typeof standardizer>, x: Tensor): Tensor {
  return x.minus(means).times(deviations.map((deviation) => deviation && 1 / deviation));
}

export function unstandardizerGraph({ means, deviations }: Fitted<typeof standardizer>, x: Tensor): Tensor {
  return x.times(deviations).plus(means);
}

export function pcaGraph({ means, directions }: Fitted<typeof pca>, x: Tensor): Tensor {
  return x.minus(means).product(splitColumns(directions, means.length));
}

export function leastSquaresGraph({ means, weights, level }: Fitted<typeof leastSquares>, x: Tensor): Tensor {
  return x.minus(means).product([weights]).plus(level);
}

export function discriminantGraph(
  { means, weights, levels }: Fitted<typeof discriminant>,
  x: Tensor,
): Tensor {
  return softmax(x.minus(means).product(weights).plus(levels));
}

export function gaussianBayesGraph(
  { means, scales, levels }: Fitted<typeof gaussianBayes>,
  x: Tensor,
): Tensor {
  const squares = means.map((mean, k) => x.minus(mean).times(scales[k]).power(2).reduce('sum'));
  return softmax(join(squares).times(-0.5).plus(levels));
}
