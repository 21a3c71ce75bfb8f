// Rasters among the files of `regress` and `classify`: each is a further column, read at the rows' coordinates.
import { KernelkitError, show } from '../../core/errors.ts';
import { openRaster, type Raster } from '../../io/raster/read.ts';
import { eastThenNorth, sampleRasters } from '../../io/raster/stack.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { Context } from '../framework/context.ts';
import { counted, listed } from '../framework/messages.ts';

export async function openRasters(context: Context, paths: readonly string[]): Promise<Raster[]> {
  const rasters: Raster[] = [];
  for (const path of paths) rasters.push(await openRaster(context.open(path), path));
  return rasters;
}

export async function withRasters(
  context: Context,
  sheet: Sheet,
  paths: readonly string[],
  coordinates: readonly string[] = [],
): Promise<Sheet> {
  if (coordinates.length !== 2)
    throw new KernelkitError(
      'invalid-option',
      `To read ${paths[0]} at the rows, name their x and y with option coordinates.`,
    );
  const [x, y] = eastThenNorth(coordinates).map((name) => sheet.field(name).numbers());
  const covariates = await sampleRasters(await openRasters(context, paths), x, y);
  const taken = covariates.names.find((name) => sheet.find(name));
  if (taken !== undefined)
    throw new KernelkitError(
      'invalid-file',
      `${sheet.source} has a column ${show(taken)}, and so has a raster. Rename one, or leave the raster out.`,
    );
  const gaps = x.filter((_, row) => covariates.columns.some((column) => Number.isNaN(column[row]))).length;
  context.note(`Read ${listed(covariates.names)} from the rasters, at ${counted(x.length, 'row')}.`);
  if (gaps > 0)
    context.warn(`${gaps} of the rows lie off the rasters or on no data, so their values there are missing.`);
  return sheet.append(covariates);
}
