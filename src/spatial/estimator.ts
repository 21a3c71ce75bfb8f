import * as v from 'valibot';
import { defineEstimator } from '../core/estimator.ts';
import { described, optionError, parseOptions } from '../core/options.ts';
import type { Plan } from '../core/plan.ts';
import { Table } from '../core/table.ts';
import { type KrigingModel, loadKriging } from './kriging/model.ts';
import { type KrigingSettings, krigingSettings, planKriging } from './kriging.ts';

export interface KrigingStepOptions extends KrigingSettings {
  /** The names of the columns of coordinates. The others are covariates. */
  coordinates: readonly string[];
}

const stepOptions = {
  coordinates: described(v.array(v.string()), 'the names of the columns of coordinates'),
  ...krigingSettings,
};

/** A table as its coordinates and its other columns. */
export function splitCoordinates(table: Table, names: readonly string[]): [Table, Table] {
  if (!table.named) throw optionError('coordinates', 'among columns that have names', names);
  const pick = (some: readonly string[]) =>
    new Table(
      some.map((name) => table.column(name)),
      some,
    );
  return [pick(names), pick(table.names.filter((name) => !names.includes(name)))];
}

export function planKrigingStep(
  table: Table,
  y: Float64Array,
  options: KrigingStepOptions,
): Plan<KrigingModel> {
  const { coordinates, ...settings } = parseOptions(stepOptions, options);
  const [places, covariates] = splitCoordinates(table, coordinates);
  return planKriging(places, y, { ...settings, covariates });
}

export const kriging = defineEstimator({
  name: 'kriging',
  role: 'regressor',
  options: stepOptions,
  help: {
    metric: 'the distance between sites (default: great-circle for columns named as longitude and latitude)',
    smoothness: 'of the Matérn covariance (default: the likeliest)',
    anisotropy: 'let the range depend on the direction (default: yes)',
    neighbours: 'the sites that a prediction uses (default: all of up to 200, otherwise 80)',
  },
  fit: planKrigingStep,
  load: loadKriging,
  apply: {
    level: (model, level) => ({ placement: 'append', run: (rows) => model.predictInterval(rows, { level }) }),
  },
  pooled: { fitKriging: planKriging },
  iterative: true,
  standardises: true,
});
