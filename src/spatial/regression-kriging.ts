import * as v from 'valibot';
import { KernelkitError } from '../core/errors.ts';
import { defineEstimator } from '../core/estimator.ts';
import { defineLoader, type Model } from '../core/model.ts';
import { readOnly } from '../core/read-only.ts';
import type { Table } from '../core/table.ts';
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

  /** @internal */
  constructor(trend: Trend, kriging: KrigingModel) {
    this.trend = trend;
    this.kriging = kriging;
    this.warnings = readOnly([...trend.warnings, ...kriging.warnings]);
    Object.freeze(this);
  }

  predict(table: Table): Float64Array {
    return this.kriging.predict(table, this.#inputs(table));
  }

  predictInterval(table: Table, options?: { level?: number }) {
    return this.kriging.predictInterval(table, { ...options, ...this.#inputs(table) });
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
    return { trend, kriging };
  }
}

const savedParts = v.object({
  trend: v.looseObject({}),
  kriging: v.looseObject({ kind: v.literal('kriging') }),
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
      return new RegressionKrigingModel(trend, load(state.kriging) as KrigingModel);
    }),
});

/** The kriging in a model or at the end of a pipeline, if there is any. */
export function krigingOf(model: Model & { model?: Model }): KrigingModel | undefined {
  const last = model.model ?? model;
  if (last instanceof RegressionKrigingModel) return last.kriging;
  return last.kind === 'kriging' ? (last as KrigingModel) : undefined;
}
