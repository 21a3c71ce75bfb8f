// GeoTIFF files, read a window at a time by the geotiff package.
import type { GeoTIFF, GeoTIFFImage, Pool } from 'geotiff';
import { KernelkitError } from '../../core/errors.ts';
import { badFile, LIMITS, overLimit } from '../limits.ts';
import { type Ranges, type Source, sourceOfBytes, wholeBytes } from '../source.ts';
import { type Georeference, type Grid, toGrid, type Window } from './grid.ts';
import { decodeLzw } from './lzw.ts';

export interface Raster {
  /** What messages call the file. */
  readonly source: string;
  /** The column of each band: the file's name, or for several bands their descriptions or `name_1`, `name_2`, …. */
  readonly names: readonly string[];
  readonly grid: Grid;
  /** The value that marks no data in the file, if one does. */
  readonly noData: number | undefined;
  /** Each band's values, after its scale and offset. No data is `NaN`. */
  read(window: Window): Promise<Float64Array[]>;
}

const GEO_TAGS = [
  'ModelPixelScale',
  'ModelTiepoint',
  'ModelTransformation',
  'GeoKeyDirectory',
  'GeoDoubleParams',
  'GeoAsciiParams',
] as const;
/** TIFF's codes for an image that is a full-size mask, for floating-point samples, and for LZW. */
const [MASK, FLOAT, LZW] = [4, 3, 5];
/** Files round the largest float, their usual mark, in several ways. None is less than this. */
const NEAR_FLOAT_MAX = 3.4e38;
/** A mask comes before or among the overviews, of which halving leaves no more than this. */
const MOST_IMAGES = 64;

/**
 * Opens a GeoTIFF. Only the windows that are asked for are read. `name` is the file's path or name.
 *
 * @example const height = await openRaster(await file.bytes(), 'height.tif')
 */
export async function openRaster(contents: Uint8Array | Source, name: string): Promise<Raster> {
  const source = contents instanceof Uint8Array ? sourceOfBytes(contents) : contents;
  const ranges = source.ranges ?? sourceOfBytes(await wholeBytes(source, name)).ranges;
  return guarded(name, async () => {
    const tiff = await openTiff(ranges);
    const image = await tiff.getImage();
    const tags: Georeference = Object.fromEntries(
      GEO_TAGS.map((tag) => [tag, image.fileDirectory.getValue(tag)]),
    );
    const grid = toGrid(image.getWidth(), image.getHeight(), tags, image.getGeoKeys() ?? {});
    if (!grid) throw badFile(`${name} does not say where it lies. Save it as a GeoTIFF with a transform.`);
    const noData = image.getGDALNoData() ?? undefined;
    // The package fills the absent blocks of a sparse file with 0 if the mark is NaN. Infinity is no data too.
    if (Number.isNaN(noData)) image.getGDALNoData = () => Infinity;
    const [values, mask] = [image, await maskOf(tiff)].map(
      (each) => each && windowReader(each, ranges.size, name),
    );
    const bands = await bandsOf(image, name);
    const isFloat32 = image.getSampleFormat() === FLOAT && image.getBitsPerSample() <= 32;
    const mark = isFloat32 ? Math.fround(noData ?? Number.NaN) : noData;
    const bound = Math.abs(noData ?? 0) >= NEAR_FLOAT_MAX ? NEAR_FLOAT_MAX : Infinity;
    const read = async (window: Window) => {
      const [columns = [], [valid] = []] = [await values?.(window), await mask?.(window)];
      for (const [j, column] of columns.entries()) {
        const { scale, offset } = bands[j];
        for (let i = 0; i < column.length; i++) {
          const isData = column[i] !== mark && Math.abs(column[i]) < bound && valid?.[i] !== 0;
          column[i] = isData ? column[i] * scale + offset : Number.NaN;
        }
      }
      return columns;
    };
    const names = bands.map((band) => band.name);
    return { source: name, names, grid, noData, read: (window) => guarded(name, () => read(window)) };
  });
}

/** The package and its decoders throw plain errors, and even text, on a damaged file. */
async function guarded<Result>(name: string, job: () => Promise<Result>): Promise<Result> {
  try {
    return await job();
  } catch (error) {
    if (error instanceof KernelkitError) throw error;
    throw badFile(
      `${name} is cut short or damaged, or is no GeoTIFF: ${(error as Error).message ?? error}.`.replace(
        /\.\.$/,
        '.',
      ),
    );
  }
}

async function openTiff({ size, read }: Ranges): Promise<GeoTIFF> {
  const { GeoTIFF } = await import('geotiff');
  const slice = async ({ offset, length }: { offset: number; length: number }) =>
    new Uint8Array(await read(Math.min(offset, size), Math.min(offset + length, size))).buffer;
  const source = { fetch: (slices: Parameters<typeof slice>[0][]) => Promise.all(slices.map(slice)) };
  const tiff = await GeoTIFF.fromSource(source as Parameters<typeof GeoTIFF.fromSource>[0]);
  // Tags that it loads later are taken as little-endian, whatever the file says.
  tiff.parser.eager = true;
  return tiff;
}

async function maskOf(tiff: GeoTIFF): Promise<GeoTIFFImage | undefined> {
  for (let index = 0; index < MOST_IMAGES; index++) {
    const image = await tiff.getImage(index);
    if (image.fileDirectory.getValue('NewSubfileType') === MASK) return image;
    if (image.fileDirectory.nextIFDByteOffset === 0) break;
  }
}

async function bandsOf(image: GeoTIFFImage, path: string) {
  const stem = path.replace(/^.*[\\/]|\.tiff?$/gi, '');
  const count = image.getSamplesPerPixel();
  const bands = [];
  for (let band = 0; band < count; band++) {
    const { DESCRIPTION, SCALE = 1, OFFSET = 0 } = (await image.getGDALMetadata(band)) ?? {};
    const name = count === 1 ? stem : String(DESCRIPTION ?? `${stem}_${band + 1}`);
    bands.push({ name, scale: Number(SCALE), offset: Number(OFFSET) });
  }
  return bands;
}

/** Reads whole blocks of the file, and keeps the last ones for the next window: a strip serves a row of tiles. */
function windowReader(image: GeoTIFFImage, fileSize: number, name: string) {
  const [across, down] = [image.getTileWidth(), image.getTileHeight()];
  requireReadable(image, fileSize, name);
  let kept: { box: number[]; bands: ArrayLike<number>[] } | undefined;
  return async ({ left, top, width, height }: Window): Promise<Float64Array[]> => {
    const [right, bottom] = [left + width, top + height];
    if (!kept || left < kept.box[0] || top < kept.box[1] || right > kept.box[2] || bottom > kept.box[3]) {
      const box = [
        left - (left % across),
        top - (top % down),
        Math.min(image.getWidth(), across * Math.ceil(right / across)),
        Math.min(image.getHeight(), down * Math.ceil(bottom / down)),
      ];
      if ((box[2] - box[0]) * (box[3] - box[1]) * image.getBytesPerPixel() > LIMITS.wholeBytes)
        throw overLimit(`${name} has too many bytes in its blocks`, LIMITS.wholeBytes, 'Save it in tiles.');
      kept = {
        box,
        bands: (await image.readRasters({
          window: box,
          pool: await decodersFor(image),
        })) as unknown as ArrayLike<number>[],
      };
    }
    const { box, bands } = kept;
    return bands.map((band) => {
      const values = new Float64Array(width * height);
      for (let j = 0; j < height; j++) {
        const start = (top + j - box[1]) * (box[2] - box[0]) + left - box[0];
        values.set((band as Float64Array).subarray(start, start + width), j * width);
      }
      return values;
    });
  };
}

/** What the package takes in place of its own decoder, if that will not do. */
async function decodersFor(image: GeoTIFFImage): Promise<Pool | null> {
  if (image.fileDirectory.getValue('Compression') !== LZW) return null;
  const { BaseDecoder } = await import('geotiff');
  const size = image.getTileWidth() * image.getTileHeight() * image.getBytesPerPixel();
  class Decoder extends BaseDecoder {
    override decodeBlock = (block: ArrayBufferLike) => decodeLzw(new Uint8Array(block), size).buffer;
  }
  return { bindParameters: (_: number, parameters: never) => new Decoder(parameters) } as unknown as Pool;
}

/** Refuses at once what would otherwise fail after hours of mapping, or be read wrongly. */
function requireReadable(image: GeoTIFFImage, fileSize: number, name: string): void {
  const tags = image.fileDirectory.toObject();
  const kind = image.isTiled ? 'Tile' : 'Strip';
  const [offsets = [], lengths = []] = [
    tags[`${kind}Offsets`],
    tags[`${kind}ByteCounts`],
  ] as ArrayLike<number>[];
  const end = Array.from(offsets).reduce((most, offset, block) => Math.max(most, offset + lengths[block]), 0);
  if (end > fileSize)
    throw badFile(`${name} is cut short: it has ${fileSize} of its ${end} bytes. Copy it again.`);
  const blocks =
    Math.ceil(image.getWidth() / image.getTileWidth()) * Math.ceil(image.getHeight() / image.getTileHeight());
  if (!(blocks > 0 && blocks <= offsets.length)) throw new Error('its blocks do not cover it');
  // The package undoes a predictor without swapping bytes.
  if (!image.littleEndian && Number(tags.Predictor) > 1 && image.getBitsPerSample() > 8)
    throw badFile(`${name} is big-endian with a predictor, which cannot be read. Save it again without one.`);
}
