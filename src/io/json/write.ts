import { writeRecords } from '../../numeric/simd/generated/write-records.ts';
import { i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Spans } from '../../schema/cells.ts';
import type { Batches } from '../../schema/sheet.ts';
import { isClock } from '../../schema/storage.ts';
import { CELLS_AT_ONCE, NUMBER_BYTES, placeRuns, type Run, SPOILT_BYTES } from '../text/runs.ts';
import { type OutputGroup, typedGroups } from '../typed/output.ts';
import { timeWriter } from '../typed/show.ts';
import { encodeTexts, spansOfTexts, type Texts } from '../typed/texts.ts';
import type { StoredJson } from './tokens.ts';

/** A control character is written as `\u0001`. */
const ESCAPE_BYTES = 6;
const KINDS = { numbers: 0, strings: 1, json: 2 };

/** A column as the routine takes it: the kind of its values, and those of some rows. */
interface Column {
  kind: number;
  run(start: number, end: number): Run;
}

/** Writes a record for each row: as JSON Lines, or else as one array. A value that comes from JSON keeps its text. */
export async function* writeJson(batches: Batches, lines: boolean): AsyncGenerator<Uint8Array> {
  let started = false;
  let joints: Texts | undefined;
  for await (const { columns, rowCount } of typedGroups<StoredJson>(batches, 'json')) {
    const keyOf = ({ name }: { name: string }, j: number) =>
      `${j ? ',' : lines ? '{' : ',\n{'}${JSON.stringify(name)}:`;
    joints ??= encodeTexts([...columns.map(keyOf), lines ? '}\n' : '}']);
    const readers = columns.map(toColumn);
    const step = Math.ceil(CELLS_AT_ONCE / columns.length);
    for (let start = 0; start < rowCount; start += step) {
      const bytes = encodeRecords(readers, joints, start, Math.min(start + step, rowCount));
      // The comma before the first record gives way to the array's bracket.
      if (!lines && !started) bytes[0] = '['.charCodeAt(0);
      started = true;
      yield bytes;
    }
  }
  if (!lines) yield new TextEncoder().encode(started ? '\n]\n' : '[]\n');
}

function toColumn(column: OutputGroup<StoredJson>['columns'][number]): Column {
  if (column.stored) {
    const { bytes, bounds } = column.stored;
    return { kind: KINDS.json, run: (start) => ({ bytes, bounds: bounds.subarray(2 * start) }) };
  }
  const { storage, values, gaps } = column;
  const timed = storage === 'date' || isClock(storage);
  if (values instanceof Float64Array && !timed && storage !== 'boolean')
    return { kind: KINDS.numbers, run: (start) => values.subarray(start) };
  const textOf = timed ? timeWriter(storage) : storage === 'boolean' ? Boolean : String;
  const { bytes, offsets } =
    'bytes' in values
      ? values
      : encodeTexts(
          Array.from(values as ArrayLike<number | bigint>, (value, row) =>
            gaps?.[row] ? '' : String(textOf(value)),
          ),
        );
  function run(start: number, end: number): Spans {
    const spans = spansOfTexts({ length: end - start, bytes, offsets: offsets.subarray(start) });
    for (let row = start; gaps && row < end; row++)
      if (gaps[row]) spans.bounds.fill(-1, 2 * (row - start), 2 * (row - start + 1));
    return spans;
  }
  return { kind: timed || storage === 'string' ? KINDS.strings : KINDS.json, run };
}

function encodeRecords(columns: readonly Column[], joints: Texts, start: number, end: number): Uint8Array {
  const rows = end - start;
  const { slots, textBytes, fill } = placeRuns(
    columns.map(({ run }) => run(start, end)),
    rows,
  );
  const rowBytes = joints.bytes.length + NUMBER_BYTES * columns.length;
  const layout = {
    ...slots,
    kinds: i32s(
      columns.length,
      columns.map(({ kind }) => kind),
    ),
    places: i32s(joints.offsets.length, joints.offsets),
    keys: u8s(joints.bytes.length, joints.bytes),
    output: u8s(rowBytes * rows + ESCAPE_BYTES * textBytes + SPOILT_BYTES, 'unfilled'),
  };
  return withWorkspace(layout, (arrays) => {
    const { cells, sources, texts, kinds, keys, places, powers, output } = arrays;
    fill(arrays);
    return output.slice(
      0,
      writeRecords(cells, columns.length, rows, sources, texts, kinds, keys, places, powers, output),
    );
  });
}
