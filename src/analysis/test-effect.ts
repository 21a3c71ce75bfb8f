import type { Data } from '../core/columns.ts';
import { type Decision, optionsOf } from '../core/decisions.ts';
import { show, toDigits } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { type Comparison, compare } from '../machines/inference/comparison.ts';
import type { Scheme } from '../machines/inference/layout.ts';
import type { Square } from '../machines/inference/pairs.ts';
import { adjustPairs, eachPair, type Pair, pairsByDefault } from '../machines/inference/pairwise.ts';
import { LEVEL, leastP, smallDesignWarnings, untestable } from '../machines/inference/permutation-test.ts';
import { inSeries } from '../machines/inference/serial.ts';
import type { Kernel } from '../machines/kernels.ts';
import type { Role, Selection } from '../schema/select.ts';
import { decisionsOf } from './decisions.ts';
import type { OrdinateOptions } from './ordinate.ts';
import { givenPower, type SampleGeometry } from './sample-space.ts';
import { type Depth, planDepth } from './test-effect/depth.ts';
import { type Dispersion, planDispersion } from './test-effect/dispersion.ts';
import { type EffectDriver, planDrivers } from './test-effect/drivers.ts';
import { type Effect, effectOf, type KernelTest, planGramOf, planKernelTest } from './test-effect/effects.ts';
import { type EffectOptions, effectOptions, PERMUTATIONS, POWERS } from './test-effect/options.ts';
import { chooseOrder } from './test-effect/order.ts';
import { planStudy } from './test-effect/study.ts';

export type { Depth, Dispersion, Effect, EffectDriver, EffectOptions };

export interface EffectTest extends Effect {
  pValue: number;
  permute: Scheme;
  /** The target's name, and if it is groups, those and their sizes. */
  target: string;
  groups: Label[] | undefined;
  sizes: number[] | undefined;
  /** Its value in each sample that was tested. */
  values: Float64Array | Label[];
  /** The R² and the p that each power of the radial map would give alone. */
  powers: { power: number; rSquared: number; pValue: number }[];
  /** Each covariate's test, adjusted for the target and the other covariates. */
  covariates: (Effect & { name: string })[];
  pairs: (Effect & Pair)[];
  /** Only for groups, of three samples or more on average. */
  dispersion: Dispersion | undefined;
  /** Only for counts. */
  depth: Depth | undefined;
  /** The features that differ, from the surest on. */
  drivers: EffectDriver[];
  geometry: SampleGeometry;
  /** The kernel of the first power, with its defaults filled in. */
  kernel: Kernel;
  /** The options with which `ordinate` shows the samples as they were tested. */
  ordinationOptions: OrdinateOptions;
  decisions: Decision[];
  notes: string[];
  warnings: string[];
  /** The columns and rows that were used. */
  selection: Selection;
}

/**
 * Tests whether samples differ with a group or a number, under the design of their study: a PERMANOVA in a kernel's
 * feature space. The target is the name of a column, or a value for each row.
 *
 * @example testEffect(counts, delivery, { covariates: { age }, blocks: subject }).pValue
 * @see McArdle and Anderson, Ecology 2001; Freedman and Lane, 1983; Zhao et al., "MiRKAT", 2015
 */
export function testEffect(data: Data, target: Role, options?: EffectOptions): EffectTest {
  return runPlan(planTestEffect(data, target, options));
}

export function* planTestEffect(
  data: Data,
  role: Role | undefined,
  options: EffectOptions = {},
): Plan<EffectTest> {
  const settings = parseOptions(effectOptions, options);
  const allPowers = [givenPower(settings) ?? POWERS].flat();
  const study = yield* planStudy(data, role, settings, allPowers[0]);
  const { space, target, covariates } = study;
  const { selection, geometry } = space;
  const powers = geometry === 'radial' ? allPowers : allPowers.slice(0, 1);
  const { groups = [], term } = target;
  const {
    permutations = selection.rows.length > PERMUTATIONS.largeFrom ? PERMUTATIONS.large : PERMUTATIONS.usual,
    pairwise = pairsByDefault(groups.length),
    seed,
    fdr,
  } = settings;
  const sampling = { permutations, seed };

  const terms = [{ role: role as Role, comparison: study.main }, ...covariates];
  const testable = terms.filter(
    (each): each is { role: Role; comparison: Comparison } => typeof each.comparison !== 'string',
  );
  const { table, depth, ...thinning } = yield* planDepth(
    space,
    target,
    testable.map((each) => each.comparison),
    settings,
  );
  const pairs = pairwise ? [...eachPair(groups, term.codes)] : [];
  const plain = [
    ...terms.map((each) => each.comparison),
    ...pairs.map(({ rows }) => compare({ ...study.main.hypothesis, rows, permute: undefined })),
  ];

  // One Gram matrix is held at a time. The first also settles the order, the dispersion and the sizes.
  const tests: KernelTest[][] = plain.map(() => []);
  function* planKernel(comparisons: (Comparison | string)[], matrix: Square) {
    for (const [k, each] of comparisons.entries()) {
      if (typeof each !== 'string') tests[k].push(yield* planKernelTest(each, matrix, sampling));
    }
  }
  function* planFirstKernel() {
    const { matrix, kernel } = yield* planGramOf(space, table, powers[0]);
    const { times, decision } = chooseOrder(selection, settings.order, testable, matrix);
    const comparisons = plain.map((each) =>
      times && typeof each !== 'string' ? inSeries(each, matrix, times) : each,
    );
    const [main] = comparisons;
    if (typeof main === 'string') throw untestable(main);
    yield* planKernel(comparisons, matrix);
    return {
      kernel,
      decision,
      times,
      comparisons,
      main,
      dispersion: target.groups && (yield* planDispersion(main, matrix, sampling)),
    };
  }
  const { kernel, decision, times, comparisons, main, dispersion } = yield* planFirstKernel();
  for (const power of powers.slice(1))
    yield* planKernel(comparisons, (yield* planGramOf(space, table, power)).matrix);
  const drivers = space.hasFeatures
    ? yield* planDrivers(space, table, target, study.main, { ...sampling, fdr, times })
    : [];

  const [overall, ...effects] = comparisons.map((each, k) => effectOf(each, tests[k], powers));
  const adjusted = adjustPairs(pairs.map(({ groups }, k) => ({ groups, ...effects[covariates.length + k] })));
  const chosen = { ...(geometry === 'radial' && { power: powers }), pairwise, fdr, permutations, seed };
  const result = {
    ...(overall as Pick<EffectTest, keyof Effect>),
    target: term.name,
    groups: target.groups,
    sizes: target.members?.map(({ length }) => length),
    values: target.values,
    powers: (geometry === 'radial' ? tests[0] : []).map(({ partition, distributions }, k) => ({
      power: powers[k],
      rSquared: partition.rSquared,
      pValue: leastP(distributions),
    })),
    covariates: covariates.map(({ name }, k) => ({ name, ...effects[k] })),
    pairs: adjusted.pairs,
    dispersion,
    depth,
    drivers,
    geometry,
    kernel,
    selection,
    ordinationOptions: {
      ...optionsOf(space.decisions),
      power: geometry === 'radial' ? powers[0] : undefined,
      depth: depth?.thinnedTo,
      seed,
    },
    decisions: [...study.decisions, decision, ...thinning.decisions, ...decisionsOf(chosen, options)],
    notes: [...study.notes, ...selection.notes],
  };
  const warnings = [
    selection.warnings,
    smallDesignWarnings(main.design),
    thinning.warnings,
    warningsOf(result),
    adjusted.warnings,
  ];
  return { ...result, warnings: warnings.flat() };
}

function warningsOf({ pValue, dispersion, covariates }: Omit<EffectTest, 'warnings'>): string[] {
  const spread = dispersion && pValue <= LEVEL && dispersion.pValue <= LEVEL;
  return [
    ...(spread
      ? [
          `The groups differ in spread (p = ${toDigits(dispersion.pValue)}), which can give a small p without any shift.`,
        ]
      : []),
    ...covariates.flatMap(({ name, untestable }) =>
      untestable ? `The covariate ${show(name)} has no p-value. ${untestable}` : [],
    ),
  ];
}
