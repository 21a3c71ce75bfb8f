import type { Batches } from '../../schema/sheet.ts';
import { withEmbeddedSchema } from '../arrow/types.ts';
import { coalesced } from '../source.ts';
import { changedType, typedGroups } from '../typed/output.ts';
import { encodeChunk } from './encode.ts';
import { FileBuilder } from './file.ts';
import { REPETITION, type StoredParquet, TYPE_ORDER } from './format.ts';
import { elementOf } from './types.ts';

/** Writes Parquet a row group at a time. A column that comes from Parquet unchanged keeps its chunks. */
export async function* writeParquet(batches: Batches): AsyncGenerator<Uint8Array> {
  let file: FileBuilder | undefined;
  let metadata: ReadonlyMap<string, string> | undefined;
  for await (const group of typedGroups<StoredParquet>(batches, 'parquet')) {
    metadata ??= withEmbeddedSchema(group);
    file ??= new FileBuilder(
      group.columns.map((column) => {
        const { name } = column;
        return column.stored
          ? { name, elements: column.stored.elements, orders: column.stored.orders }
          : { name, elements: [elementOf(name, column.storage)], orders: [TYPE_ORDER] };
      }),
    );
    if (group.rowCount === 0) continue;
    const branches = file.columns;
    const chunks = group.columns.map((column, j) => {
      if (column.stored) return column.stored.chunks;
      const [element] = branches[j].elements;
      if (column.gaps?.includes(1) && element[3] === REPETITION.required)
        throw changedType(column.name, group.source);
      return [encodeChunk(column, element)];
    });
    yield* coalesced(file.addGroup(chunks, group.rowCount));
  }
  if (file) yield* file.finish(metadata);
}
