import { show, showAll } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import type { Table } from '../../core/table.ts';
import type { Kernel } from '../../machines/kernels.ts';
import { mostProbable } from '../../numeric/class-scores.ts';
import type { Selection } from '../../schema/select.ts';
import type { Columns, Sheet } from '../../schema/sheet.ts';
import { isEncoder } from '../../workflow/pipeline/frame.ts';
import type { PipelineModel, Predictions } from '../../workflow/pipeline/model.ts';
import { knownSpelling } from '../input/spellings.ts';

/** Whether a pipeline takes rows that miss a value. */
export function takesGaps({ steps }: PipelineModel): boolean {
  const first = steps.find(({ kind }) => !['kdi', 'standardize', 'one-hot'].includes(kind));
  return !first || first.kind === 'impute';
}

/** The chosen columns as a fitted pipeline takes them. Codes are read as numbers, so 1 and 1.0 are one category. */
export function matchFeatures(rows: Selection, model: PipelineModel, warn: (sentence: string) => void) {
  const features: Record<string, ArrayLike<unknown>> = rows.mixed;
  for (const { name, categories } of model.steps.find(isEncoder)?.columns ?? []) {
    const cells: (Label | null)[] = rows.labels(name);
    const spellings = new Map(
      [...new Set(cells)].map((cell) => [cell, cell === null ? null : knownSpelling(cell, categories)]),
    );
    features[name] = cells.map((cell) => spellings.get(cell));
    if (![...spellings.values()].includes(undefined)) continue;
    warn(`Some rows of ${show(name)} have a category that is none of the model's: ${showAll(categories)}.`);
  }
  return features;
}

/** The columns that a command adds: the prediction, and a classifier's probability for each class. */
export function predictionColumns(predictions: Predictions, probabilities: Table | undefined) {
  const byClass = probabilities?.names.map((name, k) => [`probability_${name}`, probabilities.columns[k]]);
  return { predicted: predictions, ...Object.fromEntries(byClass ?? []) } as Record<string, Predictions>;
}

/** Those columns for new rows. A classifier is run once: its prediction is its most probable class. */
export function predictRows(pipeline: PipelineModel, features: object) {
  if (!pipeline.classes) return predictionColumns(pipeline.predict(features), undefined);
  const probabilities = pipeline.predictProba(features);
  return predictionColumns(mostProbable(probabilities.columns, pipeline.classes), probabilities);
}

/** The file with results added. A composition's many parts make way for them. */
export function besideRows(rows: Selection, { steps }: PipelineModel, results: Columns): Sheet {
  const isComposition = steps.some(
    (stage) => stage.kind === 'composition' || (stage as { kernel?: Kernel }).kernel?.power,
  );
  return isComposition ? rows.substitute(results) : rows.append(results);
}
