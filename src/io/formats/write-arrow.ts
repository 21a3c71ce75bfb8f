import * as arrow from '@uwdata/flechette';
import type { Batches } from '../../schema/sheet.ts';
import { isClock, readClock, type Storage } from '../../schema/storage.ts';
import { concatBytes } from '../source.ts';
import { fixedWidthBytes, packBits } from './fixed-width.ts';
import { type OutputColumn, typedGroups } from './typed-output.ts';

const MAGIC = new TextEncoder().encode('ARROW1\0\0');
const END_OF_STREAM_BYTES = 8;
const BUFFERS = ['validity', 'offsets', 'values'] as const;
const TYPES = {
  float64: arrow.float64,
  float32: arrow.float32,
  int32: arrow.int32,
  int64: arrow.int64,
  uint64: arrow.uint64,
  boolean: arrow.bool,
  string: arrow.utf8,
  date: arrow.dateDay,
};

/** A record batch's column without its contents. */
type Shape = Pick<arrow.Batch<unknown>, 'type' | 'length' | 'nullCount'> & { sizes: number[] };

/** Writes the Arrow IPC file format, a record batch at a time. */
export async function* writeArrow(batches: Batches): AsyncGenerator<Uint8Array> {
  const shapes: Shape[][] = [];
  let table: arrow.Table | undefined;
  let written = MAGIC.length;
  yield MAGIC;
  for await (const columns of typedGroups(batches)) {
    const started = table !== undefined;
    table = arrow.tableFromColumns(
      columns.map((column) => [column.name, toColumn(column)] as [string, arrow.Column<unknown>]),
    );
    const stream = arrow.tableToIPC(table, { format: 'stream' }) as Uint8Array;
    const schemaBytes = 8 + new DataView(stream.buffer, stream.byteOffset).getInt32(4, true);
    const messages = stream.subarray(started ? schemaBytes : 0, -END_OF_STREAM_BYTES);
    if (table.numRows > 0) shapes.push(table.children.map(({ data }) => shapeOf(data[0])));
    written += messages.length;
    yield messages;
  }
  if (table) yield endOfFile(table, shapes, written);
}

/** A column made of its buffers, which is all that the library's writer asks of it. */
function toColumn({ storage, values, gaps }: OutputColumn): arrow.Column<unknown> {
  const batch = {
    type: typeOf(storage),
    length: values.length,
    nullCount: gaps?.reduce((count, gap) => count + gap, 0) ?? 0,
    validity: gaps ? packBits(gaps, true) : new Uint8Array(),
    ...('bytes' in values
      ? { offsets: values.offsets, values: values.bytes.subarray(0, values.offsets[values.length]) }
      : { values: fixedWidthBytes(values, storage) }),
  };
  return new arrow.Column(values.length > 0 ? [batch as unknown as arrow.Batch<unknown>] : [], batch.type);
}

function typeOf(storage: Storage): arrow.DataType {
  if (!isClock(storage)) return TYPES[storage]();
  const { unit, utc } = readClock(storage);
  return arrow.timestamp(unit as 0, utc ? 'UTC' : null);
}

function shapeOf(batch: arrow.Batch<unknown>): Shape {
  return {
    type: batch.type,
    length: batch.length,
    nullCount: batch.nullCount,
    sizes: BUFFERS.map((name) => batch[name]?.byteLength ?? 0),
  };
}

/**
 * The footer, which says where each batch stands. The library writes only whole tables, so it is given one
 * of the same shape whose buffers are all one run of zeros, and only what follows the batches is kept.
 */
function endOfFile({ schema, children }: arrow.Table, shapes: Shape[][], written: number): Uint8Array {
  const zeros = new Uint8Array(shapes.flat().reduce((most, { sizes }) => Math.max(most, ...sizes), 0));
  const hollow = ({ sizes, ...counts }: Shape) =>
    ({
      ...counts,
      ...Object.fromEntries(BUFFERS.map((name, i) => [name, zeros.subarray(0, sizes[i])])),
    }) as arrow.Batch<unknown>;
  const table = new arrow.Table(
    schema,
    children.map(
      ({ type }, j) =>
        new arrow.Column(
          shapes.map((batch) => hollow(batch[j])),
          type,
        ),
    ),
  );
  const kept: Uint8Array[] = [];
  let passed = 0;
  const sink = {
    write(bytes: Uint8Array) {
      if (passed >= written) kept.push(bytes);
      passed += bytes.length;
    },
    pad: (count: number) => sink.write(new Uint8Array(count)),
    finish: () => concatBytes(kept),
  };
  return arrow.tableToIPC(table, { format: 'file', sink }) as Uint8Array;
}
