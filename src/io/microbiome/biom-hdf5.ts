import { Dataset, File, Group, ready } from 'h5wasm';
import type { Sheet } from '../../schema/sheet.ts';
import { badFile, damaged, LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { type Source, wholeBytes } from '../source.ts';
import { type BiomAxes, notBiom, requireBiomFits, toBiomSheet } from './biom.ts';

/** In the library's own file system, which lives in memory. Nothing is awaited while it exists. */
const PATH = '/table.biom';

/** Reads a BIOM 2 file, whole. */
export async function* readBiomHdf5(source: Source, { name }: ReadSettings): AsyncGenerator<Sheet> {
  yield await parseBiomHdf5(await wholeBytes(source, name), name);
}

export async function parseBiomHdf5(bytes: Uint8Array, source: string): Promise<Sheet> {
  if (!hasSoundHeaps(bytes)) throw damaged(new Error('its text is garbled'), source, 'HDF5');
  const hdf5 = await ready;
  hdf5.activate_throwing_error_handler();
  hdf5.FS.writeFile(PATH, bytes);
  let file: File | undefined;
  try {
    file = new File(PATH, 'r');
    return readTable(file, source);
  } catch (error) {
    // The library's message is a stack of its own calls.
    const cause = /minor: (.*)/.exec(String(error))?.[1];
    throw damaged(
      cause || !(error instanceof Error) ? new Error(cause ?? 'unreadable') : error,
      source,
      'HDF5',
    );
  } finally {
    file?.close();
    hdf5.FS.unlink(PATH);
  }
}

/** "GCOL", version 1: the start of a global heap, where HDF5 keeps text. */
const HEAP = 0x014c4f4347n;

/** Whether the objects of each heap lead to its end. The library loops for ever on one whose objects do not. */
function hasSoundHeaps(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const sizeAt = (header: number) => Number(view.getBigUint64(header + 8, true));
  for (let start = bytes.indexOf(0x47); start >= 0; start = bytes.indexOf(0x47, start + 1)) {
    if (start + 16 > bytes.length || view.getBigUint64(start, true) !== HEAP) continue;
    const end = start + sizeAt(start);
    if (end > bytes.length) return false;
    for (start += 16; start + 16 <= end; ) {
      // Object 0 is the free space, whose size includes its header.
      const step = view.getUint16(start, true) ? 16 + 8 * Math.ceil(sizeAt(start) / 8) : sizeAt(start);
      if (step < 16 || start + step > end) return false;
      start += step;
    }
    start--;
  }
  return true;
}

function readTable(file: File, source: string): Sheet {
  if (!['observation', 'sample'].every((key) => file.keys().includes(key))) {
    throw badFile(`${source} is an HDF5 file, but no BIOM table. Save it as CSV or Parquet.`);
  }
  /** The values of a dataset, which is refused by its stated size before anything is decompressed. */
  function read(path: string): ArrayLike<string | number | bigint> {
    const dataset = file.get(path);
    if (!(dataset instanceof Dataset) || !dataset.shape?.length) throw notBiom(source, `it has no ${path}`);
    const bytes = dataset.shape.reduce((a, b) => a * b, dataset.metadata.size);
    if (bytes <= LIMITS.wholeBytes) return dataset.value as ArrayLike<string>;
    throw overLimit(`${source} decompresses to too many bytes`, LIMITS.wholeBytes, 'Filter it first.');
  }
  const texts = (path: string) => Array.from(read(path), String);
  const [features, samples] = ['observation/ids', 'sample/ids'].map((path) => file.get(path) as Dataset);
  requireBiomFits(features?.shape?.[0] ?? 0, samples?.shape?.[0] ?? 0, source);
  const ids = { features: texts('observation/ids'), samples: texts('sample/ids') };
  const axes: BiomAxes = {
    ...ids,
    taxonomy: keysOf(file, 'observation').includes('taxonomy')
      ? joinRanks(texts('observation/metadata/taxonomy'), ids.features.length, source)
      : undefined,
    metadata: keysOf(file, 'sample').map((key) => [
      key,
      joinRanks(texts(`sample/metadata/${key}`), ids.samples.length, source),
    ]),
  };
  const [starts, indices, values] = ['indptr', 'indices', 'data'].map((key) => read(`sample/matrix/${key}`));
  const bounds = Array.from(starts, Number);
  const ordered = bounds.every((start, j) => (j ? start >= bounds[j - 1] : start === 0));
  if (!ordered || bounds.length !== ids.samples.length + 1 || bounds.at(-1) !== values.length) {
    throw notBiom(source, 'its matrix does not match its samples');
  }
  return toBiomSheet(axes, source, (add) => {
    for (let sample = 0; sample < ids.samples.length; sample++) {
      for (let k = bounds[sample]; k < bounds[sample + 1]; k++)
        add(Number(indices[k]), sample, Number(values[k]));
    }
  });
}

/** The names of an axis's columns of metadata. */
function keysOf(file: File, axis: string): string[] {
  const group = (file.get(axis) as Group).keys().includes('metadata') && file.get(`${axis}/metadata`);
  return group instanceof Group ? group.keys() : [];
}

/** One cell for each of `count` rows, from a dataset with one column or several. */
function joinRanks(cells: string[], count: number, source: string): string[] {
  const width = cells.length / count;
  if (count && !Number.isInteger(width)) throw notBiom(source, 'its metadata do not match its identifiers');
  return Array.from({ length: count }, (_, row) => cells.slice(row * width, (row + 1) * width).join('; '));
}
