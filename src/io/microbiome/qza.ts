import { unzipSync } from 'fflate';
import type { Sheet } from '../../schema/sheet.ts';
import { badFile, damaged, LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { type Source, sourceOfBytes, wholeBytes } from '../source.ts';
import { readDelimited } from '../text/delimited.ts';

const PAYLOAD = /^[^/]+\/data\/(?:feature-table\.biom|taxonomy\.tsv|distance-matrix\.tsv)$/;

/** Reads the feature table, taxonomy or distance matrix in a QIIME 2 artifact. */
export async function* readQza(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  const [path, bytes] = unpack(await wholeBytes(source, settings.name), settings.name);
  if (path.endsWith('.tsv')) yield* readDelimited(sourceOfBytes(bytes), settings);
  else yield await (await import('./biom-hdf5.ts')).parseBiomHdf5(bytes, settings.name);
}

function unpack(archive: Uint8Array, name: string): [string, Uint8Array] {
  try {
    let found = 0;
    const files = unzipSync(archive, {
      filter(entry) {
        if (!PAYLOAD.test(entry.name) || found++) return false;
        if (entry.originalSize <= LIMITS.wholeBytes) return true;
        throw overLimit(`${name} decompresses to too many bytes`, LIMITS.wholeBytes, 'Filter it first.');
      },
    });
    if (found) return Object.entries(files)[0];
    throw badFile(`${name} is a QIIME 2 artifact, but holds no feature table, taxonomy or distance matrix.`);
  } catch (error) {
    throw damaged(error, name, 'a QIIME 2 artifact');
  }
}
