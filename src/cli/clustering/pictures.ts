// The colour segmentation of a picture. Each distinct colour is clustered once, weighted by its pixels.
import { KernelkitError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { sequence } from '../../core/random.ts';
import { Table } from '../../core/table.ts';
import type { Picture } from '../../io/png.ts';
import type { PipelineModel } from '../../workflow/pipeline/model.ts';
import type { Context } from '../framework/context.ts';
import { counted } from '../framework/messages.ts';
import { isPicture, readPicture, refuseTableFlags } from '../input/pictures.ts';
import { METHODS } from './flags.ts';
import { meansOf } from './summary.ts';

export interface Palette {
  picture: Picture;
  /** The distinct colours, to 8 bits a channel. */
  colours: Table;
  /** The number of pixels of each that are not wholly transparent. */
  counts: Float64Array;
  /** The colour of each pixel. */
  indices: Int32Array;
}

export async function readPalette(context: Context, paths: readonly string[]): Promise<Palette> {
  if (paths.length > 1)
    throw new KernelkitError('invalid-option', `Give one picture, not ${paths.length} files.`);
  const picture = await readPicture(context, paths[0]);
  const { pixels, opacity } = picture;
  const seen = new Int32Array(256 ** pixels.columns.length);
  const indices = new Int32Array(pixels.rowCount);
  const firsts: number[] = [];
  const counts: number[] = [];
  for (let pixel = 0; pixel < indices.length; pixel++) {
    let key = 0;
    for (const channel of pixels.columns) key = key * 256 + Math.round(channel[pixel]);
    if (!seen[key]) {
      seen[key] = firsts.push(pixel);
      counts.push(0);
    }
    indices[pixel] = seen[key] - 1;
    if (opacity?.[pixel] !== 0) counts[seen[key] - 1]++;
  }
  const colours = pixels.withColumns(pixels.take(firsts).columns.map((channel) => channel.map(Math.round)));
  return { picture, colours, counts: Float64Array.from(counts), indices };
}

/** The palette with a colour of its own for each pixel. */
export function byPixel({ picture, colours, indices }: Palette): Palette {
  const counts = Float64Array.from(indices, (_, pixel) => +(picture.opacity?.[pixel] !== 0));
  return { picture, colours: colours.take(indices), counts, indices: sequence(indices.length) };
}

/**
 * Writes the picture with each cluster in its mean colour and noise as it was, or, unless `--output` is a
 * PNG file, a table of the pixels. `labels` are those of the palette's colours.
 */
export async function writeSegments(
  context: Context,
  { picture, colours, counts, indices }: Palette,
  labels: Int32Array,
): Promise<void> {
  const { output } = context.flags;
  const { width, pixels } = picture;
  if (output === undefined || !isPicture(output)) {
    return context.write({
      x: indices.map((_, pixel) => pixel % width),
      y: indices.map((_, pixel) => Math.floor(pixel / width)),
      ...Object.fromEntries(pixels.names.map((name, j) => [name, pixels.columns[j]])),
      cluster: indices.map((colour) => labels[colour]),
    });
  }
  const { means } = meansOf(colours, labels, counts);
  const painted = colours.columns.map((channel, j) =>
    channel.map((own, colour) => means[j][labels[colour]] ?? own),
  );
  const { encodePng } = await import('../../io/png.ts');
  await context.writeFile(output, encodePng({ ...picture, pixels: new Table(painted).take(indices) }));
}

/** Segments a picture by the clusters of a saved model. */
export async function applyToPicture(
  context: Context,
  model: Model,
  paths: readonly string[],
): Promise<void> {
  refuseTableFlags(context, ['inverse', 'columns', 'exclude']);
  const { kind } = (model as PipelineModel).model ?? model;
  if (!METHODS.some((method) => method === kind)) {
    throw new KernelkitError(
      'invalid-model',
      `Only a clustering or an ICA model can be applied to a picture, and this is a ${kind} model.`,
    );
  }
  const palette = await readPalette(context, paths);
  await writeSegments(context, palette, (model as PipelineModel).predict(palette.colours) as Int32Array);
  const rows = palette.indices.length;
  context.report({ kind: model.kind, rows }, `Applied the ${kind} model to ${counted(rows, 'pixel')}.`);
}
