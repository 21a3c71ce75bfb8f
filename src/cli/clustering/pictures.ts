import { type Palette, paint, paletteOf } from '../../analysis/cluster/colours.ts';
import { CLUSTERERS } from '../../analysis/cluster/options.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import type { Picture } from '../../io/png.ts';
import type { PipelineModel } from '../../workflow/pipeline/model.ts';
import type { Context } from '../framework/context.ts';
import { counted } from '../framework/messages.ts';
import { isPicture, readPicture, refuseTableFlags } from '../input/pictures.ts';

export function readOnePicture(context: Context, paths: readonly string[]): Promise<Picture> {
  if (paths.length > 1)
    throw new KernelkitError('invalid-option', `Give one picture, not ${paths.length} files.`);
  return readPicture(context, paths[0]);
}

/** Writes the picture in its clusters' colours or, unless `--output` is a PNG file, a table of the pixels. */
export async function writeSegments(
  context: Context,
  picture: Picture,
  palette: Palette,
  labels: Int32Array,
): Promise<void> {
  const { output } = context.flags;
  const { width, pixels } = picture;
  const { indices } = palette;
  if (output === undefined || !isPicture(output)) {
    return context.write({
      x: indices.map((_, pixel) => pixel % width),
      y: indices.map((_, pixel) => Math.floor(pixel / width)),
      ...Object.fromEntries(pixels.names.map((name, j) => [name, pixels.columns[j]])),
      cluster: indices.map((colour) => labels[colour]),
    });
  }
  const { encodePng } = await import('../../io/png.ts');
  await context.writeFile(output, encodePng({ ...picture, pixels: paint(palette, labels).take(indices) }));
}

/** Segments a picture by the clusters of a saved model. */
export async function applyToPicture(
  context: Context,
  model: Model,
  paths: readonly string[],
): Promise<void> {
  refuseTableFlags(context, ['inverse', 'columns', 'exclude']);
  const { kind } = (model as PipelineModel).model ?? model;
  if (!CLUSTERERS.some(({ name }) => name === kind)) {
    throw new KernelkitError(
      'invalid-model',
      `Only a clustering or an ICA model can be applied to a picture, and this is a ${kind} model.`,
    );
  }
  const picture = await readOnePicture(context, paths);
  const palette = paletteOf(picture);
  await writeSegments(
    context,
    picture,
    palette,
    (model as PipelineModel).predict(palette.colours) as Int32Array,
  );
  const rows = palette.indices.length;
  context.report({ kind: model.kind, rows }, `Applied the ${kind} model to ${counted(rows, 'pixel')}.`);
}
