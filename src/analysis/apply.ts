import * as v from 'valibot';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { KernelkitError, show, showAll } from '../core/errors.ts';
import type { Application, Applications, Estimator, Results } from '../core/estimator.ts';
import { matchColumns, withoutSchema } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { described, flag, parseOptions, proportion } from '../core/options.ts';
import { NUMBER, type Reading } from '../core/schema.ts';
import type { Table } from '../core/table.ts';
import { describeUnseen, type UnseenCategory, unseenCategories } from '../core/unseen.ts';
import { type ColumnOptions, type Selection, select, selectOptions } from '../schema/select.ts';
import { entriesOf, type Sheet, toSheet } from '../schema/sheet.ts';
import { estimatorOf } from '../workflow/estimators.ts';
import { clash } from '../workflow/folds.ts';
import { pipelineApplications, predictionColumns } from '../workflow/pipeline/apply.ts';
import { isEncoder } from '../workflow/pipeline/frame.ts';
import type { PipelineModel } from '../workflow/pipeline/model.ts';
import type { Stage } from '../workflow/steps/stage.ts';

/** `columns` names the columns that stand for the model's, in its order. By default they are found by name. */
export interface ApplyOptions extends Omit<ColumnOptions, 'types'> {
  /** Whether to undo a transform. Default false. */
  inverse?: boolean;
  /** Adds `lower` and `upper`, between which lies this share of outcomes. Default none. */
  level?: number;
  /** Gives an ICA model's channels without these sources, in place of the sources. Default none. */
  remove?: readonly string[];
}

const applyOptions = {
  columns: selectOptions.columns,
  exclude: selectOptions.exclude,
  inverse: v.optional(flag),
  level: v.optional(proportion),
  remove: v.optional(described(v.array(v.string()), 'a list of sources')),
};

type Applied = Model & { columns: ColumnSpec };

/** Runs a model on batches of rows, as the command `apply` does, and keeps count of what it met. */
export class Applier {
  /** The columns that it reads. */
  readonly columns: ColumnSpec;
  rowCount = 0;
  /** The rows that got no result, for a missing value. */
  leftOut = 0;
  /** The rows of the latest batch. */
  latest: Selection | undefined;
  readonly #application: Application<Data>;
  readonly #choice: ColumnOptions;
  readonly #categorical: string[];
  readonly #levelled: ColumnSpec | undefined;
  readonly #warnings = new Set<string>();
  #unseen: UnseenCategory[] = [];

  /** @internal */
  constructor(model: Applied, options?: ApplyOptions) {
    const { columns, exclude, ...ways } = parseOptions(applyOptions, options);
    this.#application = applicationOf(model, ways);
    this.columns = this.#application.columns ?? (ways.inverse ? withoutSchema(model.columns) : model.columns);
    this.#choice = { columns, exclude };
    this.#categorical = [...((model as PipelineModel).categorical ?? [])];
    this.#levelled = levelledColumns(model);
  }

  /** Sentences about all the rows so far, such as the categories that the model has not seen. */
  get warnings(): string[] {
    return [...this.#warnings, ...describeUnseen(this.#unseen)];
  }

  /** The rows with the model's results. The columns that it does not read pass through. */
  apply(data: Data): Sheet {
    const { placement, takesGaps, run } = this.#application;
    const sheet = toSheet(data);
    const names = this.#match(sheet);
    const own = (name: string) => names[this.columns.names.indexOf(name)] ?? name;
    const fitted = { ...this.columns, named: true };
    const rows = select(sheet, {
      fitted,
      columns: names,
      complete: !takesGaps,
      text: this.#categorical.map(own),
    });
    this.latest = rows;
    this.rowCount += sheet.rowCount;
    this.leftOut += rows.leftOut;
    const input = this.#categorical.length > 0 ? respelt(rows.mixed, this.#levelled) : rows.data;
    this.#unseen = unseenCategories(input, this.#levelled ?? this.columns, this.#unseen);
    const results = run(input, (sentence) => this.#warnings.add(sentence));
    if (placement !== 'replace') return rows[placement](results);
    return rows.replace(Object.fromEntries(entriesOf(results).map(([name, values]) => [own(name), values])));
  }

  /** The sheet's name for each of the model's columns: by name if both have names, and otherwise by position. */
  #match(sheet: Sheet): readonly string[] {
    const { names, named } = this.columns;
    if (named && !this.#choice.columns && (sheet.named || names.every((name) => sheet.find(name))))
      return names.map((name) => sheet.field(name).name);
    const found =
      this.latest?.names ??
      select(sheet, {
        ...this.#choice,
        text: this.#categorical.length > 0,
        counters: sheet.fields.length === names.length,
      }).names;
    if (found.length === names.length) return found;
    throw new KernelkitError(
      'column-mismatch',
      `The model takes ${names.length} ${names.length === 1 ? 'column' : 'columns'}, but got ${showAll(found)}. Choose them with option columns.`,
    );
  }
}

/**
 * What the command `apply` does, for any model and any form of data.
 *
 * @example createApplier(model, { level: 0.9 }).apply(await readSheet(bytes))
 */
export function createApplier(model: Applied, options?: ApplyOptions): Applier {
  return new Applier(model, options);
}

/** A pipeline of format version 1 has no schema, but its one-hot step has the levels that a schema would. */
function levelledColumns({
  columns,
  steps,
}: Applied & Partial<Pick<PipelineModel, 'steps'>>): ColumnSpec | undefined {
  const encoded = columns.schema ? undefined : steps?.find(isEncoder)?.columns;
  if (!encoded) return undefined;
  const schema = columns.names.map((name): Reading => {
    const levels = encoded.find((each) => each.name === name)?.categories.filter((level) => level !== null);
    return levels ? { type: 'category', levels } : NUMBER;
  });
  return { ...columns, schema };
}

function respelt(data: Data, levelled: ColumnSpec | undefined): Data {
  if (!levelled) return data;
  const { names, columns } = matchColumns(data, levelled);
  return Object.fromEntries(names.map((name, j) => [name, columns[j]]));
}

function applicationOf(
  model: Model,
  options: Pick<ApplyOptions, 'inverse' | 'level' | 'remove'>,
): Application<Data> {
  const estimator = estimatorOf(model.kind);
  const ways = (model.kind === 'pipeline' ? pipelineApplications : estimator?.apply) as
    | Applications<Model>
    | undefined;
  const asked = Object.entries(options).filter(([, value]) => value);
  if (asked.length > 1) throw clash(asked[0][0], `option ${asked[1][0]}`);
  const [way, value] = (asked[0] ?? ['plain']) as [keyof Applications<Model>, never];
  const application =
    ways?.[way]?.(model, value) ?? (way === 'plain' && estimator && byRole(estimator, model));
  if (application) return application as Application<Data>;
  const lack = {
    plain: 'cannot be applied to rows',
    inverse: 'has no inverse',
    level: 'has no intervals',
    remove: 'has no sources to remove',
  };
  const subject = (model as Stage).classes ? 'A classifier' : `A ${show(model.kind)} model`;
  throw new KernelkitError('invalid-model', `${subject} ${lack[way]}.`);
}

function byRole({ role, columnwise }: Estimator<object>, model: Stage): Application | undefined {
  if (role === 'transformer' && model.transform) {
    const placement = columnwise ? 'replace' : 'substitute';
    return { placement, takesGaps: columnwise, run: (rows) => model.transform?.(rows) as Results };
  }
  const { predict, predictProba } = model;
  if (!predict) return undefined;
  const run = (rows: Table) => {
    const predicted = predict.call(model, rows);
    return role === 'clusterer'
      ? { cluster: predicted }
      : predictionColumns(predicted, model.classes && predictProba?.call(model, rows));
  };
  return { placement: 'append', run };
}
