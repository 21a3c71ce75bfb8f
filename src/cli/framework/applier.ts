import type { ColumnSpec } from '../../core/columns.ts';
import type { Table } from '../../core/table.ts';
import type { Cell } from '../../schema/cells.ts';
import type { Selection, SelectOptions } from '../../schema/select.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { ModelKind, ModelOf } from '../../workflow/save.ts';

/** One direction of a saved model, as `kernelkit apply` runs it on each batch of rows. */
export interface Application extends Pick<SelectOptions, 'complete' | 'text'> {
  /**
   * The columns that it reads. Named ones are found in any letter case, and `rows.data` has them under the
   * model's spelling. Unnamed ones are the file's numeric columns, or those of `--columns`, in order.
   */
  columns: ColumnSpec;
  /** The output: `rows.append(…)`, `rows.replace(…)` or `rows.substitute(…)`. A warning is shown once. */
  run(rows: Selection, warn: (sentence: string) => void): Sheet;
}

/** How a kind of model is applied. `inverse` is for `--inverse`. */
export type Applier<Model> = (model: Model) => Application & { inverse?: Application };

export type Appliers = { [Kind in ModelKind]?: Applier<ModelOf<Kind>> };

/** What a file in `appliers/` exports by default: an applier for each kind of model in its area. */
export function defineAppliers(appliers: Appliers): Appliers {
  return appliers;
}

/** The applier of a model that adds one column of predictions, under this `name`, to the complete rows. */
export function appending(
  name: string,
): Applier<{ columns: ColumnSpec; predict(data: Table): ArrayLike<Cell> }> {
  return (model) => ({
    columns: model.columns,
    complete: true,
    run: (rows) => rows.append({ [name]: model.predict(rows.data) }),
  });
}

/** The applier of a model whose results take the place of its columns, in the complete rows. */
export const substituting: Applier<{ columns: ColumnSpec; transform(data: Table): Table }> = (model) => ({
  columns: model.columns,
  complete: true,
  run: (rows) => rows.substitute(model.transform(rows.data)),
});
