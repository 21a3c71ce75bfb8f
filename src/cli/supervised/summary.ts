import type { Kernel } from '../../machines/kernels.ts';
import type { Contender } from '../../workflow/assess/contenders.ts';
import type { Assessment } from '../../workflow/assess.ts';
import { SCORE_LABELS, type ScoreName } from '../../workflow/scoring.ts';
import { aligned, brief } from '../framework/messages.ts';

/** The table of scores, each with its standard error. */
export function scoreLines(contenders: readonly Contender[]): string[] {
  if (contenders.length === 0) return [];
  const names = Object.keys(contenders[0].scores) as ScoreName[];
  // Errors in the target's units get the decimals that show the method's own to three digits.
  const decimalsOf = (name: ScoreName) =>
    name === 'rmse' || name === 'meanAbsoluteError'
      ? Math.max(0, 2 - Math.floor(Math.log10(contenders[0].scores[name] || 1)))
      : 3;
  const cell = ({ scores, standardErrors }: Contender, name: ScoreName) =>
    [scores[name], standardErrors[name]]
      .filter((value): value is number => Number.isFinite(value))
      .map((value) =>
        decimalsOf(name) > 8 || Math.abs(value) > 1e9 ? brief(value, 3) : value.toFixed(decimalsOf(name)),
      )
      .join(' ± ');
  return aligned([
    ['', ...names.map((name) => SCORE_LABELS[name])],
    ...contenders.map((each) => [each.name, ...names.map((name) => cell(each, name))]),
  ]);
}

/** The parts of the library's models that say what a fit settled on. */
interface Settled {
  kernel?: Kernel;
  geometry?: { power?: number };
  cost?: number;
  epsilon?: number;
  penalty?: number;
  terms?: readonly unknown[];
  directions?: readonly unknown[];
}

/** The values that the final fit used, whether they were given or chosen. */
export function chosenValues({ model: pipeline }: Assessment): Record<string, number> {
  const { kernel, cost, epsilon, penalty, terms, directions } = pipeline.model as Settled;
  const map = pipeline.steps.find(({ kind }) => kind === 'composition') as Settled | undefined;
  const values = {
    power: kernel?.power ?? map?.geometry?.power,
    gamma: kernel?.gamma,
    kappa: kernel?.kappa,
    cost,
    epsilon,
    penalty,
    terms: terms?.length,
    dimensions: directions?.length,
  };
  return Object.fromEntries(Object.entries(values).filter((entry): entry is [string, number] => !!entry[1]));
}
