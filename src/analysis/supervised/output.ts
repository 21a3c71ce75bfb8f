import { type Selection, select } from '../../schema/select.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { CrossValidation } from '../../workflow/cross-validate.ts';
import { predictionColumns, predictRows, takesGaps } from '../../workflow/pipeline/apply.ts';
import type { PipelineModel } from '../../workflow/pipeline/model.ts';

/** The table with each row's held-out prediction. Rows that have none get the final model's, if it takes them. */
export function withPredictions(
  training: Selection,
  model: PipelineModel,
  validation?: CrossValidation,
): Sheet {
  // A composition's many parts make way for the results.
  const place = model.isComposition ? 'substitute' : 'append';
  const heldOut = validation && predictionColumns(validation.predictions, validation.probabilities);
  if (heldOut && training.leftOut === 0) return training[place](heldOut);
  const all = select(training.sheet, {
    fitted: model.columns,
    columns: training.names,
    complete: !takesGaps(model),
  });
  const columns = predictRows(model, all.mixed);
  const places = new Int32Array(training.sheet.rowCount);
  for (const [place, row] of all.rows.entries()) places[row] = place;
  for (const [name, values] of Object.entries(heldOut ?? {}))
    for (let i = 0; i < values.length; i++) columns[name][places[training.rows[i]]] = values[i];
  return all[place](columns);
}
