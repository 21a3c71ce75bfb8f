import * as v from 'valibot';
import { defineLoader, type Model, savedFinite } from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import type { Table } from '../../core/table.ts';
import { affine } from '../../numeric/standardize.ts';
import { Predictor, type PredictorState, predictorFits, savedPredictor } from './predictor.ts';
import type { Scores } from './response.ts';
import { kernelFits, kernelScores, type StretchedKernel, savedStretchedKernel } from './stretched-kernel.ts';

/** The scores are `offsets` plus `multiplier` times the fit's. */
interface LearnedKernelState extends PredictorState {
  fit: StretchedKernel;
  multiplier: number;
}

/** Kernel ridge with a learned metric. It holds training rows, scaled: all of them, or its landmarks. */
export class LearnedKernelModel extends Predictor implements Model {
  readonly kind = 'learned-kernel';
  /** The metric: what each scaled column is multiplied by. It is larger for the columns that the fit uses. */
  readonly stretches: Float64Array;
  readonly #state: LearnedKernelState;

  /** @internal */
  constructor(state: LearnedKernelState) {
    super(state);
    this.#state = state;
    this.stretches = readOnly(state.fit.stretches);
    Object.freeze(this);
  }

  /** @internal */
  protected scores(scaled: Table): Scores {
    const { fit, multiplier, offsets } = this.#state;
    return kernelScores(fit, scaled).map((column, k) => affine(column, 0, multiplier, offsets[k]));
  }

  /** @internal */
  toState() {
    const { fit, multiplier } = this.#state;
    return { ...this.sharedState(), fit, multiplier };
  }
}

export const loadLearnedKernel = /* @__PURE__ */ defineLoader(
  v.pipe(
    v.object({ ...savedPredictor, fit: savedStretchedKernel, multiplier: savedFinite }),
    v.check(
      (state) =>
        predictorFits(state) && kernelFits(state.fit, state.columns.names.length, state.offsets.length),
      'The parts of the learned kernel disagree',
    ),
  ),
  (state) => new LearnedKernelModel(state),
);
