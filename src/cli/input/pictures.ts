import { KernelkitError } from '../../core/errors.ts';
import type { Picture } from '../../io/png.ts';
import type { Context } from '../framework/context.ts';

export const isPicture = (path: string) => /\.png$/i.test(path);
export const isRaster = (path: string) => /\.tiff?$/i.test(path);
export const isRecording = (path: string) => /\.(?:wav|edf|bdf)$/i.test(path);

export function refuseTableFlags({ flags, options }: Context, names: readonly string[]): void {
  const stray = names.find((name) => name in flags || name in options);
  if (stray)
    throw new KernelkitError('invalid-option', `Option ${stray} is for tables, not pictures or rasters.`);
}

export async function readPicture(context: Context, path: string): Promise<Picture> {
  const { decodePng } = await import('../../io/png.ts');
  return context.decode(path, decodePng);
}
