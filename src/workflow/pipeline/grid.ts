// The combinations of options that a pipeline is tuned over.
import { optionError } from '../../core/options.ts';
import { choicesOf, type StepSpec } from '../steps.ts';

/** What to try for one step: values of one option, or else sets of options. */
export interface Axis {
  key: string;
  position: number;
  option: string | undefined;
  values: readonly unknown[];
}

/** Even at 10 ms a fit, five folds of this many take over an hour. */
const MOST_CANDIDATES = 100_000;

interface Grid {
  steps: readonly StepSpec[];
  axes: readonly Axis[];
}

export function combinationCount(axes: readonly Axis[]): number {
  return axes.reduce((product, { values }) => product * values.length, 1);
}

export function toAxes(steps: readonly StepSpec[], grid: Record<string, readonly unknown[]>): Axis[] {
  const axes = Object.entries(grid).map(([key, values]): Axis => {
    const [name, option] = key.split(/\.(.*)/);
    const position = steps.findIndex(({ step }) => step === name);
    const fits = option === undefined ? values.every(isOptionSet) : option !== '' && option !== 'step';
    if (position >= 0 && fits) return { key, position, option, values };
    throw optionError('grid', `keyed by one of the steps and an option, as in "svm.cost"`, key);
  });
  for (const [position, step] of steps.entries()) {
    const values = choicesOf(step);
    if (!values) continue;
    const clash = axes.find((axis) => axis.position === position);
    if (clash) throw optionError('grid', `left out for a ${step.step} step that has an "auto"`, clash.key);
    const repeated = steps.findIndex((each) => each.step === step.step) < position;
    axes.push({
      key: repeated ? `${step.step} ${position + 1}` : step.step,
      position,
      option: undefined,
      values,
    });
  }
  const count = combinationCount(axes);
  if (count > MOST_CANDIDATES) throw optionError('grid', `at most ${MOST_CANDIDATES} combinations`, count);
  return axes.sort((a, b) => a.position - b.position);
}

function isOptionSet(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !('step' in value);
}

/** A recipe's steps with one value for each axis. */
export function settle({ steps, axes }: Grid, values: Record<string, unknown>): StepSpec[] {
  const settled = steps.map((step) => ({ ...step }));
  for (const { key, position, option } of axes) {
    Object.assign(settled[position], option ? { [option]: values[key] } : values[key]);
  }
  return settled;
}

export function valuesAt(axes: readonly Axis[], index: number): Record<string, unknown> {
  let stride = combinationCount(axes);
  const entries = axes.map(({ key, values }) => {
    stride /= values.length;
    return [key, values[Math.floor(index / stride) % values.length]];
  });
  return Object.fromEntries(entries);
}

/** For each step, every set of options that it is tried with, and the one that a given candidate has. */
export function variantsOf(recipe: Grid) {
  return recipe.steps.map((_, position) => {
    const axes = recipe.axes.filter((axis) => axis.position === position);
    const stride = combinationCount(recipe.axes.filter((axis) => axis.position > position));
    const variants = Array.from(
      { length: combinationCount(axes) },
      (_, index) => settle({ ...recipe, axes }, valuesAt(axes, index))[position],
    );
    return { variants, indexFor: (candidate: number) => Math.floor(candidate / stride) % variants.length };
  });
}
