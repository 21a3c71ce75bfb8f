import type { Clusterer } from '../../analysis/cluster/alternatives.ts';
import type { Profile } from '../../analysis/cluster/profiles.ts';
import type { Clustering } from '../../analysis/cluster.ts';
import { optionsOf } from '../../core/decisions.ts';
import type { Context } from '../framework/context.ts';
import { toFlagName } from '../framework/flags.ts';
import { aligned, brief, counted, listed } from '../framework/messages.ts';

/** With the alternatives, so many fit on one screen of 24 lines. */
const MOST_CLUSTERS = 12;

/** Reports what was found, what sets each cluster apart, and the alternatives. */
export function reportClusters(context: Context, result: Clustering): void {
  const { clusterer, profiles, noise, strength, alternatives, selection, adjustedRandIndex } = result;
  const { method, geometry, power, metric, scale, components, target } = optionsOf(result.decisions);
  const { facts, words } = settingsOf(clusterer);
  const sizes = profiles.map(({ size }) => size);
  const isComposition = geometry !== undefined && geometry !== 'none';
  const preparation = [
    isComposition && (power ? `on the sphere with power ${power}` : 'as centred log-ratios'),
    metric !== 'euclidean' && `with ${metric} distances`,
    scale !== 'none' && `after ${scale === 'kdi' ? 'KDI scaling' : 'standardizing'}`,
    components && `on ${counted(components, 'principal component')}`,
  ];
  const columns = isComposition ? counted(selection.names.length, 'part') : listed(selection.names, 6);
  const rows = profiles
    .slice(0, MOST_CLUSTERS)
    .map((each) => [String(each.cluster), sizeOf(each.size), traitsOf(each, isComposition)]);
  const rest = sizes.slice(MOST_CLUSTERS);
  if (rest.length > 0) rows.push([`${rest.length} more`, sizeOf(rest.reduce((sum, size) => sum + size))]);
  if (noise > 0) rows.push(['-1 (noise)', sizeOf(noise)]);
  context.report(
    {
      ...{ method, geometry, metric, scale, components, columns: selection.names, clusters: sizes.length },
      ...{
        sizes,
        noise,
        means: profiles.map(({ means }) => means),
        profiles,
        strength,
        alternatives,
        ...facts,
      },
    },
    `${[`Found ${counted(sizes.length, 'cluster')} in ${columns} by ${words}`, ...preparation.filter(Boolean)].join(', ')}.`,
    ...aligned([
      ['cluster', 'size', sizes.length > 1 ? 'set apart by (mean, and mean elsewhere)' : ''],
      ...rows,
    ]),
    ...alternativesOf(result),
  );
  if (adjustedRandIndex === undefined) return;
  context.report(
    { target, adjustedRandIndex },
    `Agreement with ${target}: adjusted Rand index ${adjustedRandIndex.toFixed(3)}.`,
  );
}

/** A count in full, and a fractional weight briefly. */
const sizeOf = (size: number) => (size >= 1000 ? String(Math.round(size)) : brief(size, 3));

function traitsOf({ traits }: Profile, areShares: boolean): string {
  const shown = (value: number) => (areShares ? `${brief(100 * value, 2)}%` : brief(value));
  return traits
    .map(
      ({ column, mean, elsewhere, effect }) =>
        `${effect > 0 ? 'high' : 'low'} ${column} (${shown(mean)}, ${shown(elsewhere)})`,
    )
    .join('; ');
}

function settingsOf(model: Clusterer): { facts: object; words: string } {
  if (model.kind === 'cluster-tree')
    return { facts: { supported: model.supported, levels: model.levels }, words: 'the cluster tree' };
  if (model.kind === 'hyperplane') {
    const { normal, offset, depth, bandwidth } = model;
    return {
      facts: { normal, offset, depth, bandwidth },
      words: `a hyperplane in a valley of depth ${depth.toFixed(2)}`,
    };
  }
  const choice = {
    candidates: model.candidates,
    criticalScales: model.histogram?.candidates.map(({ scale }) => scale),
  };
  if (model.kind === 'dbscan') {
    const { radius, minPoints } = model;
    return {
      facts: { radius, minPoints, ...choice },
      words: `DBSCAN with radius ${brief(radius)} and ${sizeOf(minPoints)} ${minPoints === 1 ? 'point' : 'points'}`,
    };
  }
  const { bandwidth, kernel, converged } = model;
  return {
    facts: { bandwidth, kernel, converged, ...choice },
    words: `mean shift with bandwidth ${brief(bandwidth)}`,
  };
}

/** Each alternative with the flags that give it. A radius is written in full, since rounding it can change the count. */
function alternativesOf({ clusterer, alternatives, decisions, profiles, strength }: Clustering): string[] {
  if (alternatives.length === 0) return [];
  const isTree = clusterer.kind === 'cluster-tree';
  const chosen = optionsOf(decisions);
  // A given radius turns off the default scaling and components, so they are named beside it.
  const isNeeded = (name: string, value: unknown) =>
    value !== chosen[name] || (!isTree && ['scale', 'components'].includes(name) && value !== 'none');
  const flagsOf = (options: object) =>
    Object.entries(options).flatMap(([name, value]) =>
      isNeeded(name, value) ? [toFlagName(name), value] : [],
    );
  const rows = [
    ...alternatives.map((each) => ({ ...each, flags: flagsOf(each.options).join(' ') })),
    { clusters: profiles.length, strength, flags: '(as above)' },
  ].sort((a, b) => a.clusters - b.clusters);
  return [
    isTree
      ? 'Alternatives. Above a strength of 0, a valley in the density supports the last split:'
      : 'Alternatives, and how well each agrees with the cluster tree:',
    ...aligned([
      ['clusters', isTree ? 'strength' : 'agreement', 'add'],
      ...rows.map((each) => [
        String(each.clusters),
        each.strength?.toFixed(isTree ? 1 : 2) ?? '',
        each.flags,
      ]),
    ]),
  ];
}
