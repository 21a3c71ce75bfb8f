import { SCORE_LABELS, type Scores } from '../scoring.ts';
import { parseStep, type StepSpec } from '../steps.ts';
import { type Method, type Preparation, stepsFor } from './methods.ts';

/** One line of the table of scores. */
export interface Contender {
  name: string;
  /** The method that was asked for, the same in another geometry, or a plainer method. */
  role: 'method' | 'comparison' | 'baseline';
  scores: Scores;
  standardErrors: Scores;
}

/** A baseline's power: Hellinger's, since a plain method should need no tuning. */
const PLAIN_POWER = 0.5;

/** The pipelines that a method is scored beside: itself in other geometries if asked, and the baselines. */
export function rivalsOf(model: StepSpec, baselines: Method[], settings: Preparation & { compare: boolean }) {
  const rival = (role: Contender['role'], step: StepSpec, preparation: Preparation) => ({
    name: nameOf(step.step as Method, preparation),
    role,
    steps: stepsFor(step, preparation),
  });
  const geometries = [
    { geometry: 'radial', power: 1 },
    { geometry: 'radial', power: 'auto' },
    { geometry: 'clr' },
  ] as const;
  const plain = {
    ...settings,
    scale: 'none',
    power: typeof settings.power === 'number' ? settings.power : PLAIN_POWER,
  };
  return [
    ...(settings.compare ? geometries : []).map((each) =>
      rival('comparison', model, { ...settings, ...each }),
    ),
    ...baselines.map((step) => rival('baseline', { step }, plain)),
  ];
}

/** A method's name in the table of scores, with its geometry and scaling. */
export function nameOf(method: Method, { geometry, power = 'auto', scale }: Preparation): string {
  const map = geometry === 'radial' && power !== 1 ? `radial, power ${power}` : geometry;
  const scaling = scale && scale !== 'none' && parseStep(scale).step === 'kdi' ? 'kdi' : 'none';
  const details = [map, scaling].filter((each) => each !== 'none');
  return details.length ? `${method} (${details.join(', ')})` : method;
}

/** Names a baseline whose loss is plainly less than the method's. */
export function lostTo([own, ...others]: Contender[]): string[] {
  const name = own.scores.logLoss === undefined ? 'rmse' : 'logLoss';
  // Near 0, log losses differ by many standard errors and still predict alike.
  const margin = Math.max(2 * Number(own.standardErrors[name]), name === 'logLoss' ? 0.02 : 0);
  const bar = Number(own.scores[name]) - margin;
  const winner = others.find(({ role, scores }) => role === 'baseline' && Number(scores[name]) < bar);
  return winner ? [`A baseline, ${winner.name}, has a lower ${SCORE_LABELS[name]} than ${own.name}.`] : [];
}
