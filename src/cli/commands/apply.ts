import { createApplier } from '../../analysis/apply.ts';
import { KernelkitError, showAll } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import type { IcaModel } from '../../pursuit/ica/model.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { counted, listed } from '../framework/messages.ts';
import { isPicture, isRaster, isRecording, refuseTableFlags } from '../input/pictures.ts';
import { modelBatches, sampleFlags } from '../input/samples.ts';

export default defineCommand({
  summary: 'Apply a saved model to new rows',
  description:
    'Columns are matched by name, and the others pass through as typed. Files of any size are streamed. Each GeoTIFF is the column of its name, and the map has the bands predicted, lower and upper.',
  examples: [
    'kernelkit apply scaler.json new.csv --output scaled.csv',
    'kernelkit apply scaler.json scaled.csv --inverse',
    'kernelkit apply carbon.json height.tif rain.tif --output map.tif --plot map.svg',
    'kernelkit apply ica.json eeg.edf --remove ic1 --output cleaned.edf',
    'kernelkit apply ica.json first.png second.png --output layer.png',
  ],
  arguments: '<MODEL> <FILE...>',
  options: {
    inverse: flag.switch('undo the transform'),
    level: flag.number('add lower and upper, between which lies this share of outcomes, such as 0.9'),
    remove: flag.names('ica: write the channels without these sources', 'ic1,ic2'),
    columns: flag.names("the file's columns that stand for the model's, in its order"),
    exclude: shared.exclude,
  },
  flags: {
    coordinates: flag.names("maps: the model's columns of x and y (default: those that it was given)", 'X,Y'),
    extrapolate: flag.switch('rasters: also predict where a covariate is far outside its training range'),
    plot: { ...shared.plot, help: 'draw the map, its uncertainty and any variogram' },
    taxonomy: sampleFlags.taxonomy,
  },
  alsoWrites: /\.(?:tiff?|wav|edf|bdf)$/i,
  async run(context) {
    const [modelPath, ...paths] = context.files;
    if (/\.(?:csv|tsv|parquet|xlsx)$/i.test(modelPath) && paths.some((path) => /\.json$/i.test(path)))
      throw new KernelkitError('invalid-option', `The model comes first, and ${modelPath} after it.`);
    const model = await context.readModel(modelPath);
    if (paths.some(isPicture)) return applyToPictures(context, model, paths);
    if (paths.some(isRaster)) return (await import('../maps/apply.ts')).applyToRasters(context, model, paths);
    const applier = createApplier(model, context.options);

    async function* results() {
      for await (const batch of modelBatches(context, paths, applier.columns)) {
        context.rows = { place: (row) => (applier.latest ?? batch).place(row) };
        yield applier.apply(batch);
      }
    }

    if (context.flags.plot)
      await context.write((await import('../maps/points.ts')).withMap(context, model, results()));
    else if (paths.some(isRecording))
      await (await import('../pursuit/signals.ts')).applyToRecording(context, paths, applier);
    else await context.write(results());
    const { rowCount: rows, leftOut, latest, warnings } = applier;
    if (leftOut) context.note(`Left out ${leftOut} of ${rows} rows, for missing values.`);
    context.warn(...warnings);
    context.report(
      { kind: model.kind, rows, rowsLeftOut: leftOut, columns: latest?.names },
      `Applied the ${context.options.inverse ? 'inverse of the ' : ''}${model.kind} model to ${counted(rows, 'row')} of ${listed(latest?.names ?? [])}.`,
    );
  },
});

async function applyToPictures(context: Context, model: Model, paths: string[]): Promise<void> {
  if (model.kind !== 'ica')
    return (await import('../clustering/pictures.ts')).applyToPicture(context, model, paths);
  refuseTableFlags(context, ['inverse', 'remove', 'level', 'plot']);
  const { readBlends, writeLayers } = await import('../pursuit/layers.ts');
  const ica = model as IcaModel;
  const blends = await readBlends(context, paths);
  if (blends.data.names.join() !== ica.columns.names.join()) {
    throw new KernelkitError(
      'column-mismatch',
      `The model takes ${showAll(ica.columns.names)}, but the pictures give ${showAll(blends.data.names)}.`,
    );
  }
  await writeLayers(context, blends, ica.transform(blends.data));
  context.report({ kind: model.kind, rows: blends.width * blends.height });
}
