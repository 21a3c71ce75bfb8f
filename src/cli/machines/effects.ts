// The result of `testEffect` as tables and as a summary.
import type { Effect, EffectTest } from '../../analysis/test-effect.ts';
import { optionsOf } from '../../core/decisions.ts';
import { aligned, brief, counted, listed } from '../framework/messages.ts';

const SCHEMES = {
  free: 'among all samples',
  within: 'within blocks or strata',
  whole: 'as whole blocks',
  both: 'within and between blocks',
  runs: 'in runs',
  signs: 'by sign',
};

interface Row extends Partial<Effect> {
  comparison: string;
  adjustedPValue?: number | null;
}

function rowsOf(result: EffectTest): Row[] {
  const { target, pairs, covariates, dispersion, permute, permutations } = result;
  return [
    { comparison: target, ...result },
    ...pairs.map((pair) => ({ comparison: pair.groups.join(' vs '), ...pair })),
    ...covariates.map((covariate) => ({ comparison: covariate.name, ...covariate })),
    ...(dispersion ? [{ comparison: `dispersion of ${target}`, permute, permutations, ...dispersion }] : []),
  ];
}

/** A row for the target, each pair, each covariate and the dispersion. */
export function effectTable(result: EffectTest) {
  const rows = rowsOf(result);
  const column = <Key extends keyof Row>(key: Key) => rows.map((row) => row[key] ?? null);
  return {
    comparison: column('comparison'),
    r_squared: column('rSquared'),
    statistic: column('statistic'),
    p_value: column('pValue'),
    adjusted_p_value: column('adjustedPValue'),
    permutations: column('permutations'),
    permute: column('permute'),
    untestable: column('untestable'),
  };
}

export function driverTable({ drivers, groups = [] }: EffectTest) {
  const column = <Key extends keyof (typeof drivers)[number]>(key: Key) =>
    drivers.map((driver) => driver[key]);
  return {
    feature: column('column'),
    name: column('name'),
    direction: column('direction'),
    ...(groups.length > 0 && { group: column('group') }),
    effect: column('effect'),
    difference: column('difference'),
    p_value: column('pValue'),
    q_value: column('qValue'),
    ...Object.fromEntries(groups.map((group, g) => [`mean_${group}`, drivers.map(({ means }) => means[g])])),
  };
}

export function summaryOf(result: EffectTest): string[] {
  const { target, groups, sizes = [], covariates, powers, dispersion, depth, drivers, pairs } = result;
  const byGroup = (values: number[]) =>
    listed(values.map((value, g) => `${groups?.[g] ?? 'all'} ${brief(value)}`));
  const adjusted =
    covariates.length > 0 ? `, adjusted for ${listed(covariates.map(({ name }) => name))}` : '';
  const number = (value?: number | null) =>
    value === null || value === undefined || Number.isNaN(value) ? '' : brief(value, 3);
  const others = rowsOf(result)
    .slice(1, 1 + pairs.length + covariates.length)
    .map((row) => [
      row.comparison,
      ...[row.rSquared, row.pValue, row.adjustedPValue].map(number),
      row.permute ? SCHEMES[row.permute] : 'not testable',
    ]);
  const named = drivers.map(
    ({ name, direction, group }) => `${name} (${direction}${group === undefined ? '' : ` in ${group}`})`,
  );
  const { fdr } = optionsOf(result.decisions);
  const lines = [
    groups
      ? `Groups of ${target}: ${listed(groups.map((group, g) => `${group} (${sizes[g]})`))}${adjusted}.`
      : `Dependence on ${target}, as a number${adjusted}.`,
    `R² = ${brief(result.rSquared, 3)}, F = ${brief(result.statistic)}, p = ${brief(result.pValue, 3)}. ${describeArrangements(result)}.`,
    powers.length > 1 &&
      `That p is over ${powers.length} powers. Alone: ${powers.map(({ power, pValue }) => `${brief(pValue, 3)} at ${power}`).join(', ')}.`,
    dispersion &&
      `Dispersion: F = ${brief(dispersion.statistic)}, p = ${brief(dispersion.pValue, 3)}. Mean distance from the centroid: ${byGroup(dispersion.distances)}.`,
    depth &&
      `Median depth: ${byGroup(depth.median)} (p = ${brief(depth.pValue, 3)}). The least is ${Math.min(...depth.least)}.`,
    result.kernel.type !== 'precomputed' || drivers.length > 0
      ? `${counted(drivers.length, 'driver')} at a false discovery rate of ${fdr}${drivers.length > 0 ? `: ${listed(named, 5)}` : ''}.`
      : undefined,
    ...(others.length > 0 ? aligned([['comparison', 'R²', 'p', 'adjusted', 'permuted'], ...others]) : []),
  ];
  return lines.filter((line) => typeof line === 'string');
}

function describeArrangements({ exact, permutations, permute, decisions }: EffectTest): string {
  const { blocks, strata } = optionsOf(decisions) as { blocks?: string; strata?: string };
  const count = exact
    ? `All ${counted(permutations + 1, 'arrangement')}`
    : counted(permutations, 'permutation');
  const schemes = {
    free: '',
    within: ` within each ${blocks === 'none' ? strata : blocks}`,
    whole: ` of whole blocks of ${blocks}`,
    both: ` within and between blocks of ${blocks}`,
    runs: ' of runs of consecutive samples',
    signs: ` of the sign of each ${blocks}`,
  };
  return `${count}${schemes[permute]}${strata === undefined || blocks === 'none' ? '' : `, in strata of ${strata}`}`;
}
