import * as v from 'valibot';
import type { DbscanOptions } from '../../clustering/dbscan.ts';
import { clusterTree, dbscan, meanShift } from '../../clustering/estimators.ts';
import type { MeanShiftOptions } from '../../clustering/mean-shift.ts';
import type { ClusterTreeOptions } from '../../clustering/tree.ts';
import { KernelkitError } from '../../core/errors.ts';
import { described, list, parseOptions, positive, whole } from '../../core/options.ts';
import { hyperplane } from '../../pursuit/hyperplane/estimator.ts';
import type { HyperplaneOptions } from '../../pursuit/hyperplane.ts';
import { type ColumnOptions, type Role, selectOptions } from '../../schema/select.ts';
import { GEOMETRIES, type Geometry } from '../geometry.ts';

/** In the order of preference. */
export const CLUSTERERS = [clusterTree, meanShift, dbscan, hyperplane] as const;
export const METRICS = ['euclidean', 'cosine', 'great-circle'] as const;
export const SCALES = ['none', 'standardize', 'kdi'] as const;

type MethodOptions = Omit<ClusterTreeOptions & MeanShiftOptions & DbscanOptions, 'weights'> &
  Omit<HyperplaneOptions, 'bandwidth'>;

export interface ClusterOptions extends ColumnOptions, MethodOptions {
  /** Default: the method that the other options belong to, or else `'cluster-tree'`. */
  method?: (typeof CLUSTERERS)[number]['name'];
  /** Default: `'great-circle'` if the columns are a latitude and a longitude, and otherwise `'euclidean'`. */
  metric?: (typeof METRICS)[number];
  /** Default: `'kdi'` if the columns seem to be in unlike units, and no radius is given. */
  scale?: (typeof SCALES)[number];
  /** So many principal components are clustered, after any scaling. Default: 16 of over 32 columns, for mean shift and DBSCAN. */
  components?: number;
  /** Whether the rows are compositions. Default: `'radial'` for a table of features, and otherwise `'none'`. */
  geometry?: Geometry;
  /** The radial map's power. Default 0.25. */
  power?: number;
  /** A column of weights or counts: its name, or its values. */
  weights?: Role;
  /** Known groups, which the clusters are compared with: a column's name, or its values. They have no part in the fit. */
  target?: Role;
}

const role = v.optional(described(v.union([v.string(), list]), "a column's name, or a value for each row"));

const ownOptions = {
  ...selectOptions,
  method: v.optional(v.picklist(CLUSTERERS.map(({ name }) => name))),
  metric: v.optional(v.picklist(METRICS)),
  scale: v.optional(v.picklist(SCALES)),
  components: v.optional(whole(1)),
  geometry: v.optional(v.picklist(GEOMETRIES)),
  power: v.optional(positive),
  weights: role,
  target: role,
};

/** Checks the options, and finds the method that takes those of them that belong to one. */
export function chooseMethod(options: ClusterOptions) {
  const names = CLUSTERERS.flatMap((each) => Object.keys(each.options));
  parseOptions(
    { ...Object.fromEntries(names.map((name) => [name, v.optional(v.unknown())])), ...ownOptions },
    options,
  );
  const given = Object.entries(options).filter(
    ([name, value]) => names.includes(name) && value !== undefined,
  );
  const strayOf = (each: (typeof CLUSTERERS)[number]) =>
    given.find(([name]) => name !== 'seed' && !(name in each.options))?.[0];
  const named = CLUSTERERS.filter(({ name }) => name === (options.method ?? name));
  const method = named.find((each) => !strayOf(each));
  if (!method) {
    const likeliest = named.find((each) => given[0][0] in each.options) ?? named[0];
    const stray = strayOf(likeliest) as string;
    const owners = CLUSTERERS.filter((each) => stray in each.options).map(({ name }) => name);
    throw new KernelkitError(
      'invalid-option',
      `Option ${stray} is for ${owners.join(' or ')}, not ${likeliest.name}. Leave it out or change option method.`,
    );
  }
  const settings = Object.fromEntries(given.filter(([name]) => name !== 'weights' && name in method.options));
  parseOptions(method.options, settings);
  return { method, settings };
}
