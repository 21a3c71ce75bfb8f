// From the data and the options to the samples, the terms, and the comparison of each.
import { requireRows } from '../../core/checks.ts';
import type { Data } from '../../core/columns.ts';
import type { Decision } from '../../core/decisions.ts';
import { KernelkitError, showAll } from '../../core/errors.ts';
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { type Comparison, compare } from '../../machines/inference/comparison.ts';
import { requireTestFits } from '../../machines/inference/pairs.ts';
import { untestable } from '../../machines/inference/permutation-test.ts';
import { defined } from '../../schema/infer.ts';
import type { Role, Selection } from '../../schema/select.ts';
import { findUnits } from '../../schema/structure.ts';
import { decisionsOf } from '../decisions.ts';
import { withoutKeywords } from '../roles.ts';
import { isDissimilarity, type Space, samplesOf, spaceOf } from '../sample-space.ts';
import { planBlocks } from './blocks.ts';
import { planGramOf } from './effects.ts';
import type { EffectSettings } from './options.ts';
import { covariateOf, covariateRoles, requireDesignFits, type Target, targetOf } from './terms.ts';

export interface Study {
  space: Space;
  target: Target;
  main: Comparison;
  /** Each covariate adjusted for the other terms, or why it cannot be tested. */
  covariates: { name: string; role: Role; comparison: Comparison | string }[];
  decisions: Decision[];
  notes: string[];
}

export function* planStudy(
  data: Data,
  role: Role | undefined,
  settings: EffectSettings,
  power: number,
): Plan<Study> {
  const { blocks, strata, order, permute } = settings;
  const covariates = covariateRoles(settings.covariates);
  const roles = [role, ...covariates.values(), strata, ...[blocks, order].map(withoutKeywords)];
  const shared = { ...settings, power: settings.power === undefined ? undefined : power };
  const samples = samplesOf(data, shared, roles);
  const { sheet, parts } = samples;
  const about = parts ? sheet.drop(parts) : sheet;
  if (role === undefined) {
    const choices =
      about.names.length > 1 ? `one of ${showAll(about.names, 20)}` : 'join one with option metadata';
    throw new KernelkitError('invalid-option', `Name the column to test with option target: ${choices}.`);
  }
  const named = roles.filter((each) => typeof each === 'string');
  const exclude = [...named, ...(parts ? [] : (settings.columns ?? []))];
  const found =
    blocks === 'none' || about.names.length === 0 ? [] : findUnits(about, { target: role, exclude });
  const space = spaceOf(
    samples,
    shared,
    roles,
    found.map(({ name }) => name),
  );
  const { selection } = space;
  requireRows(selection.data, 4);
  requireTestFits(selection.rows.length);

  const target = targetOf(selection, role, settings.method);
  const terms = [target.term, ...[...covariates].map(([name, own]) => covariateOf(selection, name, own))];
  requireDesignFits(terms);
  const nesting = yield* planBlocks(selection, terms, settings, found, function* () {
    return (yield* planGramOf(space, selection.data, power)).matrix;
  });
  const design = {
    blocks: codesOf(selection, nesting.blocks),
    strata: codesOf(selection, nesting.strata),
    rows: sequence(selection.rows.length),
  };
  // PERMANOVA has no square, and a dissimilarity is used so that the result is PERMANOVA's.
  const withSquare = !isDissimilarity(space.geometry);
  const nonlinear = !['linear', 'precomputed'].includes(space.kernelAt(power).type);
  const [main, ...others] = terms.map((term, k) =>
    compare({
      ...design,
      nonlinear,
      term,
      covariates: terms.toSpliced(k, 1),
      ...(k === 0 && { permute, withSquare }),
    }),
  );
  if (typeof main === 'string') throw untestable(main);
  const spare = found.map(({ name }) => name).filter((name) => name !== nesting.blocks);
  return {
    space,
    target,
    main,
    notes: spare.length > 0 ? [`Not used, though they may name subjects or sites: ${showAll(spare)}.`] : [],
    covariates: [...covariates.values()].map((own, k) => ({
      name: terms[k + 1].name,
      role: own,
      comparison: others[k],
    })),
    decisions: [
      ...space.decisions,
      target.decision,
      ...nesting.decisions,
      ...decisionsOf(defined({ covariates: settings.covariates, permute }), settings),
    ],
  };
}

/** Labels, with one of its own for each sample that has none. */
function codesOf(selection: Selection, role: Role | undefined) {
  return role === undefined ? undefined : selection.labels(role).map((label, row) => label ?? `\0${row}`);
}
