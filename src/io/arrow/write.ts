import * as arrow from '@uwdata/flechette';
import type { Batches } from '../../schema/sheet.ts';
import { badFile } from '../limits.ts';
import { coalesced, concatBytes } from '../source.ts';
import { fixedWidthBytes } from '../typed/fixed-width.ts';
import { zeroBits } from '../typed/gaps.ts';
import { changedType, type OutputColumn, typedGroups } from '../typed/output.ts';
import { toCell } from '../typed/show.ts';
import { type Block, endOfFile, KIND, MAGIC, splitMessages } from './messages.ts';
import { fieldOf, type StoredArrow, schemaMessage, toStream } from './types.ts';

type Batch = arrow.Batch<unknown>;
type DictionaryBatch = Batch & { type: arrow.DictionaryType; dictionary: arrow.Column<unknown> };

/** Writes the Arrow IPC file format, a record batch at a time. A column that comes from Arrow unchanged keeps its buffers. */
export async function* writeArrow(batches: Batches): AsyncGenerator<Uint8Array> {
  const blocks: Record<number, Block[]> = { [KIND.dictionary]: [], [KIND.records]: [] };
  const dictionaries: (arrow.Column<unknown> | undefined)[] = [];
  const written: Uint8Array[] = [];
  let schema: { fields: arrow.Field[]; metadata: Map<string, string> } | undefined;
  let head: Uint8Array | undefined;
  let offset = MAGIC.length;
  yield MAGIC;
  for await (const { columns, rowCount, metadata, source } of typedGroups<StoredArrow>(batches, 'arrow')) {
    schema ??= {
      fields: columns.map((column) =>
        column.stored ? { ...column.stored.field, name: column.name } : fieldOf(column.name, column.storage),
      ),
      metadata,
    };
    if (rowCount === 0) continue;
    const { fields } = schema;
    let allowed = head ? 0 : Infinity;
    const parts = columns.map((column, j) => {
      const batch = column.stored ? (column.stored.batch as Batch) : toBatch(column, fields[j].type);
      if (batch.nullCount > 0 && !fields[j].nullable) throw changedType(column.name, source);
      if (batch.type.typeId !== arrow.Type.Dictionary) return batch;
      const coded = recoded(batch as DictionaryBatch, dictionaries[j]);
      if (!coded) throw changedType(column.name, source);
      allowed += coded.dictionary.data.length - (dictionaries[j]?.data.length ?? 0);
      dictionaries[j] = coded.dictionary;
      return { ...coded, type: { ...coded.type, dictionary: coded.dictionary.type } } as unknown as Batch;
    });
    const [first, ...messages] = splitMessages(
      toStream(
        fields.map((field, j) => ({ ...field, type: parts[j].type })),
        metadata,
        parts,
      ),
    );
    if (!head) {
      head = concatBytes(first.pieces);
      offset += head.length;
      yield head;
    }
    for (const { kind, headLength, bodyLength, pieces } of messages) {
      if (kind === KIND.dictionary) {
        const bytes = concatBytes(pieces);
        if (written.some((earlier) => sameBytes(earlier, bytes))) continue;
        if (allowed-- <= 0)
          throw badFile(
            `A dictionary inside a column changes by ${source}, which an Arrow file cannot hold. Write Parquet.`,
          );
        written.push(bytes);
      }
      blocks[kind].push([offset, headLength, bodyLength]);
      offset += headLength + bodyLength;
      yield* coalesced(pieces);
    }
  }
  if (!schema) return;
  const message = head ?? schemaMessage(schema.fields, schema.metadata);
  if (!head) yield message;
  yield endOfFile(message, blocks[KIND.dictionary], blocks[KIND.records]);
}

const sameBytes = (a: Uint8Array, b: Uint8Array) =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

/** A batch made of its buffers, which is all that the library's writer asks of it. */
function toBatch({ storage, values, gaps }: OutputColumn, type: arrow.DataType): Batch {
  const { length } = values;
  if ('bytes' in values && type.typeId !== arrow.Type.Utf8) {
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    const textAt = (_: unknown, row: number) =>
      gaps?.[row]
        ? null
        : decoder.decode(values.bytes.subarray(values.offsets[row], values.offsets[row + 1]));
    return arrow.columnFromArray(Array.from({ length }, textAt), type).data[0];
  }
  const buffers =
    'bytes' in values
      ? { offsets: values.offsets, values: values.bytes.subarray(0, values.offsets[length]) }
      : { values: fixedWidthBytes(values, storage) };
  const { bits, count } = gaps ? zeroBits(gaps) : { bits: new Uint8Array(), count: length };
  return {
    type,
    length,
    nullCount: length - count,
    validity: bits,
    ...buffers,
  } as unknown as Batch;
}

/**
 * A file's dictionary can grow but not be replaced. This gives a batch in terms of the dictionary so far, with
 * its new values added, or `undefined` if its indices cannot count so many.
 */
function recoded(
  batch: DictionaryBatch,
  earlier: arrow.Column<unknown> | undefined,
): DictionaryBatch | undefined {
  // Columns may share a dictionary, but each may have to add to it.
  if (!earlier)
    return {
      ...batch,
      dictionary: new arrow.Column([...batch.dictionary.data], batch.type.dictionary),
    } as DictionaryBatch;
  const keysOf = (column: arrow.Column<unknown>) =>
    Array.from(column.cache() as unknown[], (value) => toCell(value));
  const [old, own] = [keysOf(earlier), keysOf(batch.dictionary)];
  if (own.length <= old.length && own.every((key, i) => Object.is(key, old[i])))
    return { ...batch, dictionary: earlier } as DictionaryBatch;
  const codes = new Map(old.map((key, code) => [key, code]));
  const added: unknown[] = [];
  const recodes = own.map((key, i) => {
    if (!codes.has(key)) codes.set(key, old.length + added.push(batch.dictionary.at(i)) - 1);
    return codes.get(key) as number;
  });
  const { bitWidth, signed } = batch.type.indices;
  if (old.length + added.length > 2 ** (bitWidth - Number(signed))) return undefined;
  const toIndex = (bitWidth === 64 ? BigInt : Number) as NumberConstructor;
  const values = (batch.values as Int32Array).map((code) => toIndex(recodes[Number(code)] ?? 0));
  const delta = added.length > 0 ? arrow.columnFromArray(added, earlier.type).data : [];
  return {
    ...batch,
    values,
    dictionary: new arrow.Column([...earlier.data, ...delta], earlier.type),
  } as unknown as DictionaryBatch;
}
