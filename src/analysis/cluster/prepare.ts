// All that comes before a method is fitted: the rows, the columns, and the steps that give the space it sees.
import { fitComposition } from '../../composition/model.ts';
import { closure } from '../../composition/radial.ts';
import { requireRows, toWeights } from '../../core/checks.ts';
import type { Data } from '../../core/columns.ts';
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Table } from '../../core/table.ts';
import { select } from '../../schema/select.ts';
import { fitPca } from '../../workflow/steps/pca.ts';
import { fitCosine, fitGreatCircle, withNearLongitudes } from '../../workflow/steps/sphere.ts';
import type { Stage } from '../../workflow/steps/stage.ts';
import { chooseGeometry } from '../geometry.ts';
import type { ClusterOptions } from './options.ts';
import { chooseComponents, chooseMetric, chooseScale, fitScaler } from './space.ts';

export type Prepared = ReturnType<typeof prepare>;

export function prepare(data: Data, method: string, options: ClusterOptions) {
  const { selection, weights, geometry } = chooseRows(data, options);
  const table = selection.data;
  const isComposition = geometry.geometry !== 'none';

  const metric = chooseMetric(table, options, isComposition);
  const map = isComposition
    ? fitComposition(table, geometry.geometry === 'clr' ? { map: 'clr' } : { power: geometry.power })
    : { euclidean: undefined, cosine: fitCosine, 'great-circle': fitGreatCircle }[metric.value]?.(table);
  // A row that the metric refuses is named by its place among all the rows.
  if (selection.leftOut > 0 && !isComposition)
    map?.transform(select(selection.sheet, { columns: selection.names }).data);
  const mapped = through(table, map);
  // A map gives all its columns one unit, and a hyperplane standardizes for itself.
  const scale =
    options.scale || map || method === 'hyperplane'
      ? { option: 'scale', value: options.scale ?? 'none', reason: options.scale ? GIVEN : DEFAULT }
      : chooseScale(mapped, weights, options);
  const scaler = fitScaler(mapped, scale.value);
  const scaled = through(mapped, scaler);
  const components = chooseComponents(scaled, method, options);
  const reducer = components && fitPca(scaled, { components: components.value });

  const decisions: Decision[] = [
    ...selection.decisions.map((each) =>
      geometry.parts && !options.columns ? { ...each, reason: DEFAULT } : each,
    ),
    ...geometry.decisions,
    ...(geometry.geometry === 'radial'
      ? [{ option: 'power', value: geometry.power, reason: options.power ? GIVEN : DEFAULT }]
      : []),
    metric,
    scale,
    ...(components ? [components] : []),
  ];
  const describe = isComposition ? closure : metric.value === 'great-circle' ? withNearLongitudes : undefined;
  return {
    selection,
    weights,
    decisions,
    steps: [map, scaler, reducer].filter((step) => step !== undefined),
    /** What the method sees. */
    seen: through(scaled, reducer),
    /** What the profiles are of, and the names to give its columns. */
    described: describe?.(table) ?? table,
    names: geometry.taxa ?? table.names,
  };
}

/** The complete rows of the columns to cluster. The target is only compared with, so a row that lacks it is kept. */
function chooseRows(data: Data, options: ClusterOptions) {
  const { columns, exclude = [], types, target, weights, geometry: asked, power, metric, scale } = options;
  const geometry = chooseGeometry(
    data,
    {
      columns,
      exclude,
      types,
      power,
      scale,
      geometry: asked ?? (metric && metric !== 'euclidean' ? 'none' : undefined),
    },
    { roles: [target, weights], keepTotals: true },
  );
  const selection = select(geometry.sheet, {
    columns: geometry.parts ?? columns,
    exclude: [...(geometry.parts ? [] : exclude), ...(typeof target === 'string' ? [target] : [])],
    types,
    roles: [weights],
    measurements: true,
    complete: true,
  });
  if (selection.leftOut > 0 && selection.rows.length === 0)
    throw new KernelkitError(
      'insufficient-data',
      `${selection.notes.at(-1)} Fill them in, or use other columns.`,
    );
  requireRows(selection.data);
  const { rowCount } = selection.data;
  return {
    selection,
    geometry,
    weights: weights === undefined ? undefined : toWeights(selection.numbers(weights), rowCount),
  };
}

/** The table after a step, if there is one. */
function through(table: Table, step: Stage | undefined): Table {
  return step?.transform?.(table) ?? table;
}
