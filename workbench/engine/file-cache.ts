import type { Progress } from '../../src/core/plan.ts';
import { badFile } from '../../src/io/limits.ts';
import type { ReadOptions } from '../../src/io/options.ts';
import { collectBatches, readBatches } from '../../src/io/read.ts';
import { type Source, sourceOfRanges, wholeBytes } from '../../src/io/source.ts';
import type { Sheet } from '../../src/schema/sheet.ts';

/** A file's batches as the reader gave them, and all of them as one sheet. */
interface Parsed {
  batches: Sheet[];
  whole: Sheet;
}

/** The files that the user has opened. Each is parsed once, until its reading options change. */
export class FileCache {
  readonly #files: readonly File[];
  readonly #onProgress: (progress: Progress) => void;
  readonly #parsed = new Map<string, { options: string; parsed: Promise<Parsed> }>();

  constructor(files: readonly File[], onProgress: (progress: Progress) => void = () => {}) {
    this.#files = files;
    this.#onProgress = onProgress;
  }

  source(name: string): Source {
    const [file, twin] = this.#files.filter((each) => each.name === name);
    if (!file) throw badFile(`${name} is not open.`);
    if (twin) throw badFile(`Two of the open files are called ${name}. Rename one.`);
    const read = async (start: number, end: number) => {
      this.#onProgress({ stage: 'Reading', fraction: end / file.size });
      try {
        return new Uint8Array(await file.slice(start, end).arrayBuffer());
      } catch {
        throw badFile(`${name} cannot be read: it is a folder, or has changed since it was opened.`);
      }
    };
    return sourceOfRanges({ size: file.size, read });
  }

  bytes(name: string): Promise<Uint8Array> {
    return wholeBytes(this.source(name), name);
  }

  parse(name: string, reading: ReadOptions = {}): Promise<Parsed> {
    const options = JSON.stringify(reading);
    const known = this.#parsed.get(name);
    if (known?.options === options) return known.parsed;
    const parsed = parse(this.source(name), { name, ...reading });
    this.#parsed.set(name, { options, parsed });
    return parsed;
  }
}

async function parse(source: Source, options: ReadOptions): Promise<Parsed> {
  const batches: Sheet[] = [];
  async function* kept() {
    for await (const batch of readBatches(source, options)) {
      batches.push(batch);
      yield batch;
    }
  }
  return { batches, whole: await collectBatches(kept()) };
}
