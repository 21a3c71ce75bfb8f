import * as v from 'valibot';
import { KernelkitError } from '../core/errors.ts';
import { defineEstimator } from '../core/estimator.ts';
import { defineLoader, type Model } from '../core/model.ts';
import { readOnly } from '../core/read-only.ts';
import type { Table } from '../core/table.ts';
import {
  type ErrorDistribution,
  errorAt,
  isDistribution,
  savedErrors,
} from '../numeric/error-distribution.ts';
import { normalQuantile } from '../numeric/normal.ts';
import { splitCoordinates } from './estimator.ts';
import type { KrigingModel } from './kriging/model.ts';

/** A regression on the columns that are not coordinates. */
export interface Trend extends Model {
  predict(data: Table): Float64Array;
}

/** A pipeline's last step: kriging, whose one covariate is the prediction of another regression. */
export class RegressionKrigingModel implements Model {
  readonly kind = 'regression-kriging';
  readonly trend: Trend;
  readonly kriging: KrigingModel;
  readonly warnings: readonly string[];
  readonly #errors: ErrorDistribution | undefined;

  /** @internal */
  constructor(trend: Trend, kriging: KrigingModel, errors?: ErrorDistribution) {
    this.#errors = errors;
    this.trend = trend;
    this.kriging = kriging;
    this.warnings = readOnly([...trend.warnings, ...kriging.warnings]);
    Object.freeze(this);
  }

  predict(table: Table): Float64Array {
    return this.kriging.predict(table, this.#inputs(table));
  }

  /** A flexible trend's errors are seldom normal, so held-out ones give the multiples of the kriging deviation. */
  predictInterval(table: Table, { level }: { level: number }) {
    const normal = this.kriging.predictInterval(table, { level, ...this.#inputs(table) });
    const { predicted } = normal;
    const errors = this.#errors;
    if (!errors) return normal;
    const [lower, upper] = [(1 - level) / 2, (1 + level) / 2].map((each) => {
      const ratio = errorAt(errors, each) / normalQuantile((1 + level) / 2);
      return predicted.map((value, row) => value + ratio * (normal.upper[row] - value));
    });
    return { predicted, lower, upper };
  }

  #inputs(table: Table) {
    return { covariates: this.trend.predict(splitCoordinates(table, this.kriging.coordinates)[1]) };
  }

  /** @internal */
  toState(): object {
    const [trend, kriging] = [this.trend, this.kriging].map((part) => ({
      kind: part.kind,
      ...part.toState(),
    }));
    return { trend, kriging, ...(this.#errors && { errors: this.#errors }) };
  }
}

const savedParts = v.object({
  trend: v.looseObject({}),
  kriging: v.looseObject({ kind: v.literal('kriging') }),
  errors: v.optional(v.pipe(savedErrors, v.check(isDistribution, 'Expected ascending errors'))),
});

export const regressionKriging = defineEstimator({
  name: 'regression-kriging',
  role: 'regressor',
  options: {},
  loadStep: () =>
    defineLoader(savedParts, (state, load) => {
      const trend = load(state.trend) as Trend;
      if (!trend.predict)
        throw new KernelkitError('invalid-model', `A ${trend.kind} model cannot be a trend.`);
      return new RegressionKrigingModel(trend, load(state.kriging) as KrigingModel, state.errors);
    }),
});

/** The kriging in a model or at the end of a pipeline, if there is any. */
export function krigingOf(model: Model & { model?: Model }): KrigingModel | undefined {
  const last = model.model ?? model;
  if (last instanceof RegressionKrigingModel) return last.kriging;
  return last.kind === 'kriging' ? (last as KrigingModel) : undefined;
}
