import type { Drawing, Host } from '../../src/cli/framework/host.ts';
import type { Model } from '../../src/core/model.ts';
import { saveModel } from '../../src/core/model-file.ts';
import type { ReadOptions } from '../../src/io/options.ts';
import { type Sheet, toSheet } from '../../src/schema/sheet.ts';
import type { FileCache } from './file-cache.ts';

/** What a command wrote, kept as it is: it becomes a file only if it is downloaded. */
export interface Written {
  /** The batches of each table, by the name of its file. */
  tables: Map<string, Sheet[]>;
  recording?: Uint8Array;
  model?: Model;
  drawing?: Drawing;
}

/** A host that reads from the cache and writes to `written`. A `saved` model can be read by its name. */
export function createMemoryHost(
  cache: FileCache,
  written: Written,
  saved?: { name: string; model: Model },
): Omit<Host, 'run'> {
  async function* readBatches(paths: readonly string[], options: ReadOptions) {
    for (const path of paths) yield* (await cache.parse(path, options)).batches;
  }
  return {
    readBatches,
    reopenable: async (paths, options) => () => readBatches(paths, options),
    open: (path) => cache.source(path),
    readBytes: async (path) =>
      path === saved?.name ? new TextEncoder().encode(saveModel(saved.model)) : cache.bytes(path),
    async writeFile(path, contents) {
      if (!(contents instanceof Uint8Array)) throw new Error(`Only the command line can write ${path}.`);
      written.recording = contents;
    },
    async writeTable(path, table) {
      // A table that has no file is not wanted, so its batches are never computed.
      if (path === '-') return;
      const batches: Sheet[] = [];
      if (!(Symbol.asyncIterator in table)) batches.push(toSheet(table));
      else for await (const batch of table as AsyncIterable<Sheet>) batches.push(batch);
      written.tables.set(path, batches);
    },
    async writeModel(_path, model) {
      written.model = model;
    },
    async writePlot(_path, drawing) {
      written.drawing = drawing;
    },
  };
}
