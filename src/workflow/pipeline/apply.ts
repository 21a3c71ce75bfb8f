// The columns that a saved pipeline adds to new rows.
import type { Data } from '../../core/columns.ts';
import { show } from '../../core/errors.ts';
import type { Application, Applications } from '../../core/estimator.ts';
import type { Table } from '../../core/table.ts';
import { PursuitRegressionModel } from '../../pursuit/regression/model.ts';
import { estimatorOf } from '../estimators.ts';
import type { Stage } from '../steps/stage.ts';
import { isEncoder } from './frame.ts';
import { emptyTable, type PipelineModel, type Predictions } from './model.ts';

type Outputs = Record<string, Predictions | Uint8Array>;

export const pipelineApplications = {
  plain(pipeline): Application<Data> {
    if (pipeline.model) return predicting(pipeline, (rows) => predictRows(pipeline, rows));
    const placement = keepsColumns(pipeline) ? 'replace' : 'substitute';
    return { placement, takesGaps: takesGaps(pipeline), run: (rows) => pipeline.transform(rows) };
  },
  inverse(pipeline): Application<Data> | undefined {
    if (!keepsColumns(pipeline)) return undefined;
    return { placement: 'replace', takesGaps: true, run: (rows) => pipeline.inverseTransform(rows) };
  },
  level(pipeline, level): Application<Data> | undefined {
    if (!pipeline.model || pipeline.classes) return undefined;
    // A pipeline without intervals says so before any file is read.
    pipeline.predictInterval(emptyTable(pipeline.columns), { level });
    return predicting(pipeline, (rows) => ({ ...pipeline.predictInterval(rows, { level }) }));
  },
} satisfies Applications<PipelineModel>;

/** A composition's many parts make way for its results. */
function predicting(pipeline: PipelineModel, predict: (rows: Data) => Outputs): Application<Data> {
  return {
    placement: pipeline.isComposition ? 'substitute' : 'append',
    takesGaps: takesGaps(pipeline),
    run: (rows, warn) => ({ ...predict(rows), ...outsideColumn(pipeline, rows, warn) }),
  };
}

/** The prediction, and a classifier's probability for each class. */
export function predictionColumns(
  predicted: Predictions,
  probabilities?: Table,
): Record<string, Predictions> {
  const byClass = probabilities?.names.map((name, k) => [`probability_${name}`, probabilities.columns[k]]);
  return { predicted, ...Object.fromEntries(byClass ?? []) };
}

/** Those columns for new rows. A classifier is run once. */
export function predictRows(pipeline: PipelineModel, rows: Data): Record<string, Predictions> {
  if (pipeline.classes) {
    const probabilities = pipeline.predictProba(rows);
    return predictionColumns(pipeline.labelsOf(probabilities.columns), probabilities);
  }
  const predictions = pipeline.predict(rows);
  return predictions instanceof Int32Array ? { cluster: predictions } : predictionColumns(predictions);
}

function outsideColumn(pipeline: PipelineModel, rows: Data, warn: (sentence: string) => void): Outputs {
  const frame = pipeline.read(rows);
  const found = pipeline.firstOutside(frame);
  // A pipeline of format version 1 has no ranges, but pursuit has its own.
  const { model } = pipeline;
  if (!found)
    return model instanceof PursuitRegressionModel ? { outside: model.outside(pipeline.prepare(frame)) } : {};
  for (const column of new Set(found.filter((each) => each >= 0))) {
    warn(
      `Some rows of ${show(frame.numbers.names[column])} lie far outside its training range, so their predictions are guesses. They have outside = 1.`,
    );
  }
  return { outside: Uint8Array.from(found, (column) => +(column >= 0)) };
}

const isColumnwise = (stage: Stage) => isEncoder(stage) || Boolean(estimatorOf(stage.kind)?.columnwise);

/** Whether a pipeline takes rows that miss a value: any numbers are filled in before a step mixes the columns. */
export function takesGaps({ steps, columns, categorical }: PipelineModel): boolean {
  if (categorical.size === columns.names.length) return true;
  const first = steps.find((stage) => stage.kind === 'impute' || !isColumnwise(stage));
  return !first || first.kind === 'impute';
}

/** Whether each column is transformed apart, and none is added. */
function keepsColumns(pipeline: PipelineModel): boolean {
  const { steps, categorical, columns } = pipeline;
  if (categorical.size > 0 || !steps.every(isColumnwise)) return false;
  return pipeline.transform(emptyTable(columns)).names.length === columns.names.length;
}
