// The methods that fit their model and all their folds at once: the blend, and kriging around another regression.
import { KernelkitError } from '../../core/errors.ts';
import { optionError, parseOptions } from '../../core/options.ts';
import { blendOptions, planBlend } from '../../workflow/blend.ts';
import { prepare } from '../../workflow/pipeline/recipe.ts';
import { planSpatial } from '../../workflow/spatial.ts';
import type { Step } from '../../workflow/steps.ts';
import { planFoldPass, type Validator } from '../../workflow/validation.ts';
import { methodNames, modelStep, type Preparation, scaleSteps, stepsFor } from './methods.ts';
import type { AssessmentSettings, Method } from './options.ts';

/** What fits the model and all its folds at once, if the method is one that does. */
export function validatorFor(
  method: Method,
  coordinates: readonly string[] | undefined,
  { trend }: AssessmentSettings,
  own: object,
  preparation: Preparation,
): Validator | undefined {
  const blend: Validator = (table, target, settings) =>
    planBlend(table, target, { ...parseOptions(blendOptions, own), ...settings });
  const isPlain = preparation.geometry === 'none' && scaleSteps(preparation).length === 0;
  if (trend !== undefined && method !== 'kriging')
    throw optionError('method', '"kriging" when a trend is given', method);
  if (method === 'kriging' && !(coordinates && isPlain)) {
    const need = coordinates
      ? 'takes no scale or geometry, which would distort the distances'
      : 'needs option coordinates';
    throw new KernelkitError('invalid-option', `Kriging ${need}.`);
  }
  if (method !== 'kriging' && method !== 'auto') return undefined;
  if (!coordinates || !isPlain) return blend;
  const regression = method === 'auto' ? blend : trendOf(trend as Method, preparation);
  // With its linear trend, kriging is a step like any other, and every step is then fitted afresh in each fold.
  if (!regression) return undefined;
  const spatial = { trend: regression, kriging: method === 'kriging' ? own : undefined };
  return (table, target, settings) =>
    target instanceof Float64Array
      ? planSpatial(table, target, { ...settings, ...spatial, coordinates, method })
      : blend(table, target, settings);
}

/** The default, which kriging fits by itself. */
export const LINEAR_TREND = 'least-squares';

function trendOf(name: Method | undefined, preparation: Preparation): Validator | undefined {
  if (name === undefined || name === LINEAR_TREND) return undefined;
  if (name === 'auto') return planBlend;
  const names = methodNames('regressor').filter((each) => each !== 'kriging');
  if (!names.includes(name as never)) throw optionError('trend', names.join(' or '), name);
  return (table, y, { folds, seed }) => {
    const steps = stepsFor(modelStep('regressor', name, {}, { seed }), {
      ...preparation,
      dates: [],
      impute: false,
    }) as Step[];
    const { dataset, recipe } = prepare(table, y, { steps, seed });
    return planFoldPass(dataset, recipe, folds);
  };
}
