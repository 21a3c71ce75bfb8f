import { showAll } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import type { Table } from '../../core/table.ts';
import type { Selection } from '../../io/select.ts';
import type { Columns, Sheet } from '../../io/sheet.ts';
import type { Kernel } from '../../machines/kernels.ts';
import { isEncoder } from '../../workflow/frame.ts';
import type { PipelineModel, Predictions } from '../../workflow/pipeline-model.ts';

/** Whether a pipeline takes rows that miss a value. */
export function takesGaps({ steps }: PipelineModel): boolean {
  const first = steps.find(({ kind }) => !['kdi', 'standardize', 'one-hot'].includes(kind));
  return !first || first.kind === 'impute';
}

/** The chosen columns as a pipeline takes them. Codes are read as numbers, so that 1 and 1.0 are one category. */
export function featuresOf(
  rows: Selection,
  categories: Iterable<string>,
): Record<string, ArrayLike<unknown>> {
  return { ...rows.mixed, ...Object.fromEntries([...categories].map((name) => [name, rows.labels(name)])) };
}

/** The same for a fitted pipeline, with its categories found in any letter case. */
export function matchFeatures(rows: Selection, model: PipelineModel, warn: (sentence: string) => void) {
  const features = featuresOf(rows, model.categorical);
  for (const { name, categories } of model.steps.find(isEncoder)?.columns ?? []) {
    const cells = features[name] as (Label | null)[];
    const spellings = new Map([...new Set(cells)].map((cell) => [cell, knownSpelling(cell, categories)]));
    features[name] = cells.map((cell) => spellings.get(cell));
    if (![...spellings.values()].includes(undefined)) continue;
    warn(
      `Some rows of ${showAll([name])} have a category that is none of the model's: ${showAll(categories)}.`,
    );
  }
  return features;
}

function knownSpelling(cell: Label | null, categories: readonly string[]): Label | null | undefined {
  if (cell === null || categories.includes(String(cell))) return cell;
  const alike = categories.filter((each) => each.toLowerCase() === String(cell).toLowerCase());
  return alike.length === 1 ? alike[0] : undefined;
}

/** The columns that a command adds: the prediction, and a classifier's probability for each class. */
export function predictionColumns(predictions: Predictions, probabilities: Table | undefined) {
  const byClass = probabilities?.names.map((name, k) => [`probability_${name}`, probabilities.columns[k]]);
  return { predicted: predictions, ...Object.fromEntries(byClass ?? []) } as Record<string, Predictions>;
}

/** The file with results added. A composition's many parts make way for them. */
export function besideRows(rows: Selection, { steps }: PipelineModel, results: Columns): Sheet {
  const isComposition = steps.some(
    (stage) => stage.kind === 'composition' || (stage as { kernel?: Kernel }).kernel?.power,
  );
  return isComposition ? rows.substitute(results) : rows.append(results);
}
