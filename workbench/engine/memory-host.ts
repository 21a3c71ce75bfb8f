import type { Drawing, Host } from '../../src/cli/framework/host.ts';
import type { Model } from '../../src/core/model.ts';
import type { ReadOptions } from '../../src/io/options.ts';
import { wholeBytes } from '../../src/io/source.ts';
import { type Sheet, toSheet } from '../../src/schema/sheet.ts';
import type { FileCache } from './file-cache.ts';

/** What a command wrote, kept as it is: it becomes a file only if it is downloaded. */
export interface Written {
  batches: Sheet[];
  model?: Model;
  drawing?: Drawing;
}

/** A host that reads from the cache and writes to `written`. */
export function createMemoryHost(cache: FileCache, written: Written): Omit<Host, 'run'> {
  async function* readBatches(paths: readonly string[], options: ReadOptions) {
    for (const path of paths) yield* (await cache.parse(path, options)).batches;
  }
  return {
    readBatches,
    reopenable: async (paths, options) => () => readBatches(paths, options),
    open: (path) => cache.source(path),
    readBytes: (path) => wholeBytes(cache.source(path), path),
    writeFile: (path) => Promise.reject(new Error(`Only the command line can write ${path}.`)),
    async writeTable(_path, table) {
      if (!(Symbol.asyncIterator in table)) written.batches.push(toSheet(table));
      else for await (const batch of table as AsyncIterable<Sheet>) written.batches.push(batch);
    },
    async writeModel(_path, model) {
      written.model = model;
    },
    async writePlot(_path, drawing) {
      written.drawing = drawing;
    },
  };
}
