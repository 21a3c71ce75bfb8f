import type { PursuitRegressionModel } from '../../pursuit/regression/model.ts';
import type { PipelineModel, Predictions } from '../../workflow/pipeline/model.ts';
import { defineAppliers } from '../framework/applier.ts';
import { besideRows, matchFeatures, predictRows, takesGaps } from '../supervised/predictions.ts';

export default defineAppliers({
  pipeline: (pipeline) => ({
    columns: pipeline.columns,
    complete: !takesGaps(pipeline),
    text: [...pipeline.categorical],
    run(rows, warn) {
      const features = matchFeatures(rows, pipeline, warn);
      if (pipeline.model) return besideRows(rows, pipeline, resultsOf(pipeline, features));
      const table = pipeline.transform(features);
      return keepsColumns(pipeline) ? rows.replace(table) : rows.substitute(table);
    },
    inverse: keepsColumns(pipeline)
      ? { columns: pipeline.columns, run: (rows) => rows.replace(pipeline.inverseTransform(rows.data)) }
      : undefined,
  }),
});

function keepsColumns({ steps, categorical }: PipelineModel): boolean {
  return categorical.size === 0 && steps.every(({ kind }) => /^(kdi|standardize|impute|one-hot)$/.test(kind));
}

function resultsOf(pipeline: PipelineModel, features: object): Record<string, Predictions | Uint8Array> {
  if (pipeline.classes) return predictRows(pipeline, features);
  const predictions = pipeline.predict(features);
  if (predictions instanceof Int32Array) return { cluster: predictions };
  if (pipeline.model?.kind !== 'pursuit-regression') return { predicted: predictions };
  const outside = (pipeline.model as PursuitRegressionModel).outside(pipeline.transform(features));
  return { predicted: predictions, outside };
}
