// `kernelkit apply` on rasters.
import { KernelkitError } from '../../core/errors.ts';
import { type MapOptions, predictMap } from '../../io/raster/map.ts';
import type { ModelOf } from '../../workflow/save.ts';
import type { Context } from '../framework/context.ts';
import { counted, listed } from '../framework/messages.ts';
import { isRaster, refuseTableFlags } from '../input/pictures.ts';
import { openRasters } from './covariates.ts';

export async function applyToRasters(
  context: Context,
  model: ModelOf,
  paths: readonly string[],
): Promise<void> {
  refuseTableFlags(context, ['inverse', 'remove', 'columns', 'exclude', 'format']);
  const { output, plot, json } = context.flags;
  if (output === undefined ? !(plot || json) : !isRaster(output))
    throw new KernelkitError('invalid-option', 'Name the map with option output, such as map.tif.');
  const rasters = await openRasters(context, paths);
  const { level, coordinates, extrapolate } = { ...context.options, ...context.flags } as MapOptions;
  const map = predictMap(model, rasters, { level, coordinates, extrapolate });
  async function* chunks() {
    for await (const chunk of map.chunks()) {
      context.progress('Mapping', map.fraction);
      yield chunk;
    }
  }
  if (output === undefined) for await (const _ of chunks());
  else await context.writeFile(output, chunks());
  await context.plot((plots) => plots.plotMap(map.preview, model));
  context.warn(...map.warnings);
  const { width, height } = rasters[0].grid;
  const { classes } = model as { classes?: readonly unknown[] };
  context.report(
    { kind: model.kind, width, height, cells: map.cells, bands: map.bands, level: map.level, classes },
    `Mapped ${counted(map.cells, 'cell')} of ${width} × ${height}, in the bands ${listed(map.bands)}${map.level ? ` (level ${map.level})` : ''}.`,
    ...(classes?.some((label) => typeof label !== 'number')
      ? [`The classes are ${classes.map((label, k) => `${k + 1} ${label}`).join(', ')}.`]
      : []),
  );
}
