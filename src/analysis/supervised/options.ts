import * as v from 'valibot';
import { type LogRatioOptions, zeroOptions } from '../../composition/log-ratios.ts';
import type { Data } from '../../core/columns.ts';
import { savedText } from '../../core/model.ts';
import { described, flag, parseOptions, proportion, type Settings } from '../../core/options.ts';
import { positiveOrAuto } from '../../machines/kernels.ts';
import { type ColumnOptions, type Role, selectOptions } from '../../schema/select.ts';
import type { Listed } from '../../workflow/estimators.ts';
import { clash, type FoldOptions, foldOptions } from '../../workflow/folds.ts';
import { thresholdOptions } from '../../workflow/pipeline/recipe.ts';
import type { Step, StepOptions } from '../../workflow/steps.ts';
import { GEOMETRIES } from '../geometry.ts';
import { roleOption } from '../roles.ts';

export type Task = 'classifier' | 'regressor';

type NameOf<Kind> =
  Exclude<Extract<Listed, { role: Kind }>['name'], `${string}-${Task}`> | 'auto' | 'learned-kernel';

export type ClassifierName = NameOf<'classifier'>;
export type RegressorName = NameOf<'regressor'>;
export type Method = ClassifierName | RegressorName;

/**
 * A method, and any of the options of its step. Default `'auto'`: a blend, or for a composition a support vector
 * machine. An option that only a named method has implies that method.
 */
export type WithMethod<Name extends Method> = {
  [Each in Name]: { method?: Each } & (Each extends keyof StepOptions
    ? Omit<StepOptions[Each], keyof AssessmentOptions>
    : unknown);
}[Name];

/** How the columns are prepared for the model. `zeros` and `replacement` belong to clr. */
export interface PreparationOptions extends LogRatioOptions {
  /** `'radial'` or `'clr'` if each row is a composition, and otherwise `'none'`. Default: what the table shows. */
  geometry?: 'radial' | 'clr' | 'none';
  /** The power of the radial map. Default `'auto'`, which chooses it inside the training rows. */
  power?: number | 'auto';
  /**
   * A `kdi` or `standardize` step for the numeric columns, or `'none'`. Default: `'standardize'` for a kernel
   * machine on columns that are no composition. The other methods scale for themselves.
   */
  scale?: Step | 'none';
  /** Options of a `kdi` step, which they imply. */
  alpha?: number | 'auto';
  spread?: 'sd' | 'robust';
  /** Whether gaps are filled with medians and marked by indicators. Default true; `false` leaves their rows out. */
  impute?: boolean;
  /** Columns of numbers that are category codes: short for `types`. Default none. */
  categories?: readonly string[];
}

export interface AssessmentOptions
  extends ColumnOptions,
    PreparationOptions,
    Omit<FoldOptions, 'groups' | 'coordinates' | 'time'> {
  /** Each row's subject or site, or `'none'`. Its rows stay in one fold. Default: a column that the values show to be one. */
  group?: Role;
  /** The same as `group`. */
  groups?: Role;
  /** Each row's time, `'rows'` for their order, or `'none'`. Folds are stretches of it. Default: used if neighbouring errors are alike. */
  time?: Role;
  /** Where each row lies: the names of some columns, or a table. Folds are made of spatial blocks. Default none. */
  coordinates?: readonly string[] | Data;
  /** A weight for each row, in the fit and in the scores. Default: 1 each. */
  weights?: Role;
  /** Whether to score the plain radial map, the powered one and clr too. It implies a composition. Default false. */
  compare?: boolean;
  /** `false` gives no scores or importance, in less time. Default true. */
  validate?: boolean;
}

const step = v.optional(described(v.union([v.string(), v.looseObject({})]), 'a step or "none"'));

const commonOptions = {
  ...selectOptions,
  ...foldOptions,
  folds: v.optional(foldOptions.folds.wrapped),
  ...zeroOptions,
  method: v.optional(v.string()),
  geometry: v.optional(v.picklist(GEOMETRIES)),
  power: v.optional(positiveOrAuto),
  scale: step,
  alpha: v.optional(v.unknown()),
  spread: v.optional(v.unknown()),
  impute: v.optional(flag, true),
  categories: v.optional(described(savedText, 'an array of column names')),
  group: roleOption,
  groups: roleOption,
  time: roleOption,
  weights: roleOption,
  compare: v.optional(flag, false),
  validate: v.optional(flag, true),
};

const taskOptions = {
  classifier: thresholdOptions,
  regressor: { quantile: v.optional(proportion), targetTransform: step, trend: v.optional(v.string()) },
};

export type AssessmentSettings = Settings<
  typeof commonOptions & typeof thresholdOptions & typeof taskOptions.regressor
>;

/** Splits the options into the analysis's own, checked, and those of the method's step. */
export function resolveOptions(task: Task, options: object = {}) {
  const entries = { ...commonOptions, ...taskOptions[task] };
  // This refuses what is no object.
  parseOptions({}, Array.isArray(options) || typeof options !== 'object' || !options ? options : {});
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const part = (common: boolean) =>
    Object.fromEntries(given.filter(([name]) => Object.hasOwn(entries, name) === common));
  const settings = parseOptions(entries, part(true)) as AssessmentSettings;
  const { compare, validate, geometry, group, groups } = settings;
  if (compare && (geometry === 'none' || !validate))
    throw clash('compare', validate ? "geometry: 'none'" : 'validate: false');
  if (group !== undefined && groups !== undefined) throw clash('groups', 'option group');
  return { settings, own: part(false), given: Object.fromEntries(given) };
}
