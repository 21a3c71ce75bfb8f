// Folds that match the data: by group, by spatial block, by time, or with copies of a row together.
import type { Decision } from '../../core/decisions.ts';
import type { Fold } from '../../core/folds.ts';
import type { Role, Selection } from '../../schema/select.ts';
import { countRepeats, groupCopies } from '../../workflow/copies.ts';
import { type FoldSettings, layOutRows, makeFolds, requirePartition } from '../../workflow/folds.ts';
import { type Dataset, foldsOf } from '../../workflow/pipeline/dataset.ts';
import type { Recipe } from '../../workflow/pipeline/recipe.ts';
import type { Target } from '../../workflow/steps.ts';
import { timesOf } from '../roles.ts';
import { type Preparation, stepsFor } from './methods.ts';
import type { AssessmentSettings } from './options.ts';
import { forBaseline } from './score-rows.ts';
import { chooseTime } from './time-order.ts';
import type { TrainingRows } from './training-rows.ts';

interface Folding {
  /** With each row's group, for the folds inside a fit too. */
  dataset: Dataset;
  /** A fit that is not validated needs none, and may have too few rows for them. */
  getFolds(): readonly Fold[];
  /** Each row's time, if the folds follow it. */
  times: ArrayLike<number> | undefined;
  /** The number of rows that were kept in one fold with a copy. */
  copies: number;
  decisions: Decision[];
}

/** Ready-made folds number the table's rows, of which some may not be trained on. */
export function onTrainingRows(
  folds: FoldSettings['folds'],
  { sheet, rows }: Selection,
): FoldSettings['folds'] {
  if (typeof folds === 'number') return folds;
  const places = new Int32Array(sheet.rowCount).fill(-1);
  for (const [place, row] of rows.entries()) places[row] = place;
  const kept = (some: Int32Array) => some.map((row) => places[row]).filter((place) => place >= 0);
  return makeFolds(sheet.rowCount, { folds }).map(({ train, test }) => ({
    train: kept(train),
    test: kept(test),
  }));
}

export function chooseFolds(
  { selection, group, places }: TrainingRows,
  { dataset, recipe }: { dataset: Dataset; recipe: Recipe },
  settings: AssessmentSettings & Pick<FoldSettings, 'folds'>,
  preparation: Preparation,
): Folding {
  const isFree = group === undefined && !places && !dataset.folds;
  const linear = stepsFor({ step: 'least-squares', penalty: 'auto' }, forBaseline(preparation));
  const found = isFree && settings.time === undefined ? chooseTime(selection, dataset, linear) : undefined;
  const times = timesOf(selection, (found?.value ?? settings.time ?? 'none') as Role);
  const firsts = isFree && !times ? groupCopies(selection.mixed, dataset.target as Target) : undefined;
  const groups = group === undefined ? firsts : selection.labels(group);
  const grouped = {
    ...dataset,
    ...layOutRows(dataset.rowCount, { ...settings, groups, coordinates: places, time: times }),
  };
  return {
    dataset: grouped,
    getFolds: () => requirePartition(foldsOf(grouped, recipe), dataset.rowCount),
    times,
    copies: firsts ? countRepeats(firsts) : 0,
    decisions: found ? [found] : [],
  };
}
