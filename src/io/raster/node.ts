import { sourceOfPath } from '../node/inputs.ts';
import { fileError } from '../node/system-errors.ts';
import { openRaster, type Raster } from './read.ts';

/** Opens a GeoTIFF on disk, of any size. */
export async function openFileRaster(path: string): Promise<Raster> {
  try {
    return await openRaster(sourceOfPath(path), path);
  } catch (error) {
    throw fileError(error, 'read', path);
  }
}
