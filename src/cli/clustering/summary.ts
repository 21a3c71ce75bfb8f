import { closure } from '../../composition/radial.ts';
import type { Label } from '../../core/labels.ts';
import type { Table } from '../../core/table.ts';
import { adjustedRandIndex } from '../../workflow/scores.ts';
import { aligned, brief, counted, listed } from '../framework/messages.ts';
import type { Clustered, Clusterer } from './fit.ts';
import type { ClusterContext } from './flags.ts';

const MOST_CLUSTERS = 12;
const MOST_COLUMNS = 5;
const MOST_PARTS = 3;

/** The weight of each cluster and of the noise, and each column's mean in each cluster. */
export function meansOf(data: Table, labels: Int32Array, weights?: Float64Array) {
  const count = labels.reduce((most, label) => Math.max(most, label + 1), 0);
  const totalsOf = (column?: Float64Array) => {
    const totals = new Float64Array(count + 1);
    for (let row = 0; row < labels.length; row++)
      totals[labels[row] + 1] += (weights ? weights[row] : 1) * (column ? column[row] : 1);
    return totals;
  };
  const sizes = totalsOf();
  const means = data.columns.map((column) =>
    totalsOf(column)
      .map((total, k) => total / sizes[k])
      .subarray(1),
  );
  return { noise: sizes[0], sizes: sizes.subarray(1), means };
}

/** Reports what was found, with what settings, and what else was tried. */
export function reportClusters(
  context: ClusterContext,
  data: Table,
  { clusterer, map, scale, components }: Clustered,
  weights?: Float64Array,
  taxa = data.names,
): void {
  const { noise, sizes, means } = meansOf(data, clusterer.labels, weights);
  const { facts, words } = settingsOf(clusterer);
  const shares = map && meansOf(closure(data), clusterer.labels, weights).means;
  const shown = Array.from(sizes.subarray(0, MOST_CLUSTERS), (size, k) => [
    String(k),
    brief(size, 9),
    ...(shares
      ? [
          largestParts(
            shares.map((column) => column[k]),
            taxa,
          ),
        ]
      : means.slice(0, MOST_COLUMNS).map((column) => column[k])),
  ]);
  const rest = sizes.subarray(MOST_CLUSTERS);
  if (rest.length > 0)
    shown.push([
      `${rest.length} more`,
      brief(
        rest.reduce((sum, size) => sum + size),
        9,
      ),
    ]);
  if (noise > 0) shown.push(['-1 (noise)', brief(noise, 9)]);
  const preparation = [
    map ? (map.power ? `, on the sphere with power ${map.power}` : ', as centred log-ratios') : '',
    scale === 'none' ? '' : `, after ${scale} scaling`,
    components ? `, on ${counted(components, 'principal component')}` : '',
  ];
  context.report(
    {
      method: clusterer.kind,
      scale,
      components,
      columns: data.names,
      clusters: sizes.length,
      sizes,
      noise,
      means: Array.from(sizes, (_, k) => means.map((column) => column[k])),
      ...facts,
    },
    `Found ${counted(sizes.length, 'cluster')} in ${map ? counted(taxa.length, 'part') : listed(data.names, 6)} by ${words}${preparation.join('')}.`,
    ...aligned([
      [
        'cluster',
        'size',
        ...(map ? ['largest mean shares'] : data.names.slice(0, MOST_COLUMNS).map((name) => `mean ${name}`)),
      ],
      ...shown,
    ]),
    ...alternativesOf(clusterer),
  );
}

function largestParts(shares: readonly number[], names: readonly string[]): string {
  const largest = [...shares.keys()].sort((a, b) => shares[b] - shares[a]).slice(0, MOST_PARTS);
  return largest.map((j) => `${names[j]} ${Math.round(100 * shares[j])}%`).join(', ');
}

export function reportAgreement(
  context: ClusterContext,
  target: string,
  known: Label[],
  labels: Int32Array,
): void {
  const rows = [...known.keys()].filter((row) => known[row] !== null);
  if (rows.length === 0) {
    context.warn(`The target "${target}" has no values to compare with.`);
    return;
  }
  const index = adjustedRandIndex(
    rows.map((row) => known[row]),
    rows.map((row) => labels[row]),
  );
  context.report(
    { target, adjustedRandIndex: index },
    `Agreement with ${target}: adjusted Rand index ${index.toFixed(3)}.`,
  );
}

function settingsOf(model: Clusterer): { facts: object; words: string } {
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
      words: `DBSCAN with radius ${brief(radius)} and ${counted(minPoints, 'point')}`,
    };
  }
  const { bandwidth, kernel, converged } = model;
  return {
    facts: { bandwidth, kernel, converged, ...choice },
    words: `mean shift with bandwidth ${brief(bandwidth)}`,
  };
}

function alternativesOf(model: Clusterer): string[] {
  if (model.kind === 'hyperplane' || model.candidates.length < 2) return [];
  const rows = model.candidates.map((each, index) => [
    ...('radius' in each ? [each.radius, brief(each.minPoints, 9)] : [each.bandwidth]),
    String(each.clusters),
    each.agreement.toFixed(2),
    index === 0 ? 'chosen' : '',
  ]);
  const settings = model.kind === 'dbscan' ? ['radius', 'min-points'] : ['bandwidth'];
  return [
    "Candidates, and how well they match the density's peaks:",
    ...aligned([[...settings, model.kind === 'dbscan' ? 'clusters' : 'max-clusters', 'match', ''], ...rows]),
  ];
}
