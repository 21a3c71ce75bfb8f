import { convertIndexedToRgb, type DecodedPng, decode, encode, hasPngSignature } from 'fast-png';
import { KernelkitError } from '../core/errors.ts';
import { Table } from '../core/table.ts';

/** A picture as a table with one row for each pixel, in reading order. */
export interface Picture {
  width: number;
  height: number;
  /** The columns `red`, `green` and `blue`, or the one column `grey`, from 0 to 255 at any bit depth. */
  pixels: Table;
  /** From 0 (transparent) to 255, if the picture has transparency. */
  opacity?: Float64Array;
}

/** The most pixels that {@link decodePng} reads. As three columns they take 600 MB. */
const MAX_PIXELS = 25_000_000;

/** Where the header's fields lie in every PNG file. */
const HEADER = { width: 16, height: 20, depth: 24, colourType: 25, interlace: 28, end: 33 };
const INDEXED_COLOUR = 3;

/**
 * Reads a PNG file: grey, colour or indexed, of 1 to 16 bits, with or without transparency.
 *
 * @example fitMeanShift(decodePng(readFileSync('photo.png')).pixels)
 */
export function decodePng(bytes: Uint8Array): Picture {
  const png = decodeChecked(bytes);
  const planes = bytes[HEADER.colourType] === INDEXED_COLOUR ? indexedPlanes(png) : directPlanes(png);
  const opacity = planes.length % 2 === 0 ? planes.pop() : undefined;
  const pixels = new Table(planes, planes.length === 1 ? ['grey'] : ['red', 'green', 'blue']);
  return { width: png.width, height: png.height, pixels, opacity };
}

/** Writes one column as a grey PNG file, or three as a colour one. Values are rounded and held to 0–255. */
export function encodePng({ width, height, pixels, opacity }: Picture): Uint8Array {
  const { columns, rowCount } = pixels;
  if (![1, 3].includes(columns.length) || rowCount !== width * height || rowCount === 0) {
    throw new KernelkitError(
      'invalid-data',
      `A ${width} × ${height} picture needs 1 or 3 columns of ${width * height} rows, but got ${columns.length} of ${rowCount}.`,
    );
  }
  const planes = opacity ? [...columns, opacity] : columns;
  const channels = planes.length;
  const data = new Uint8ClampedArray(rowCount * channels);
  for (const [channel, plane] of planes.entries()) {
    for (let pixel = 0; pixel < rowCount; pixel++) data[pixel * channels + channel] = plane[pixel];
  }
  return encode({ width, height, data, channels });
}

function decodeChecked(bytes: Uint8Array): DecodedPng {
  if (bytes.length < HEADER.end || !hasPngSignature(bytes)) {
    throw new KernelkitError('invalid-file', 'This is not a PNG file. Convert the picture to PNG.');
  }
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  const [width, height] = [header.getUint32(HEADER.width), header.getUint32(HEADER.height)];
  if (width * height > MAX_PIXELS) {
    throw new KernelkitError(
      'limit-exceeded',
      `The picture has ${width} × ${height} pixels, and the limit is ${MAX_PIXELS / 1e6} million. Make it smaller.`,
    );
  }
  // fast-png reads interlaced rows as whole bytes, which would scramble these.
  if (bytes[HEADER.interlace] && bytes[HEADER.depth] < 8) {
    throw new KernelkitError(
      'invalid-file',
      'Interlaced PNG files of under 8 bits a pixel cannot be read. Save the picture without interlacing.',
    );
  }
  return orDamaged(() => decode(bytes, { checkCrc: true }));
}

function orDamaged<Result>(read: () => Result): Result {
  try {
    return read();
  } catch {
    throw new KernelkitError('invalid-file', 'The PNG file is damaged or cut short. Save it again.');
  }
}

function indexedPlanes(png: DecodedPng): Float64Array[] {
  const data = orDamaged(() => convertIndexedToRgb(png));
  return directPlanes({ ...png, data, depth: 8, channels: data.length / (png.width * png.height) });
}

function directPlanes({ width, height, data, depth, channels, transparency }: DecodedPng): Float64Array[] {
  const white = 2 ** depth - 1;
  const bitsInRow = 8 * Math.ceil((width * depth) / 8);
  const planes = Array.from({ length: channels }, (_, channel) => {
    const plane = new Float64Array(width * height);
    for (let pixel = 0; pixel < plane.length; pixel++) {
      // Only grey pictures have under 8 bits. They are packed from the high bit, and rows start on a byte.
      const bit = depth < 8 ? Math.floor(pixel / width) * bitsInRow + (pixel % width) * depth : 0;
      const sample =
        depth < 8 ? (data[bit >>> 3] >> (8 - depth - (bit & 7))) & white : data[pixel * channels + channel];
      plane[pixel] = (sample * 255) / white;
    }
    return plane;
  });
  if (!transparency) return planes;
  const isKeyColour = (pixel: number) =>
    planes.every((plane, channel) => plane[pixel] === (transparency[channel] * 255) / white);
  return [...planes, planes[0].map((_, pixel) => (isKeyColour(pixel) ? 0 : 255))];
}
