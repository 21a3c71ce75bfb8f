import { writeRecords } from '../../numeric/simd/generated/write-records.ts';
import { f64s, i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Batches } from '../../schema/sheet.ts';
import { isClock, timeWriter } from '../../schema/storage.ts';
import { encodeTexts, type Texts } from '../../schema/texts.ts';
import { powersOfTen } from '../text/powers.ts';
import { NUMBER_BYTES, SPOILT_BYTES } from '../text/write-delimited.ts';
import { type OutputColumn, typedGroups } from './typed-output.ts';

const CELLS_AT_ONCE = 65_536;
/** A control character is written as `\u0001`. */
const ESCAPE_BYTES = 6;
const KINDS = { numbers: 0, strings: 1, json: 2 };

/** A column as the routine takes it. */
type Run = Pick<OutputColumn, 'gaps'> & { kind: number; values: Float64Array | Texts };

/** Writes a record for each row: as JSON Lines, or else as one array. */
export async function* writeJson(batches: Batches, lines: boolean): AsyncGenerator<Uint8Array> {
  let started = false;
  for await (const columns of typedGroups(batches)) {
    const keys = columns.map(({ name }, j) => `${j ? ',' : lines ? '{' : ',\n{'}${JSON.stringify(name)}:`);
    const joints = encodeTexts([...keys, lines ? '}\n' : '}']);
    const runs = columns.map(toRun);
    const [rowCount, step] = [columns[0].values.length, Math.ceil(CELLS_AT_ONCE / columns.length)];
    for (let start = 0; start < rowCount; start += step) {
      const bytes = encodeRecords(runs, joints, start, Math.min(step, rowCount - start));
      // The comma before the first record gives way to the array's bracket.
      if (!lines && !started) bytes[0] = '['.charCodeAt(0);
      started = true;
      yield bytes;
    }
  }
  if (!lines) yield new TextEncoder().encode(started ? '\n]\n' : '[]\n');
}

function toRun({ storage, values, gaps }: OutputColumn): Run {
  if ('bytes' in values) return { kind: KINDS.strings, values, gaps };
  const timed = storage === 'date' || isClock(storage);
  if (values instanceof Float64Array && !timed && storage !== 'boolean')
    return { kind: KINDS.numbers, values };
  const textOf = timed ? timeWriter(storage) : storage === 'boolean' ? Boolean : String;
  const texts = Array.from(values as ArrayLike<number | bigint>, (value, row) =>
    gaps?.[row] ? '' : String(textOf(value)),
  );
  return { kind: timed ? KINDS.strings : KINDS.json, values: encodeTexts(texts), gaps };
}

function encodeRecords(runs: readonly Run[], joints: Texts, start: number, rows: number): Uint8Array {
  const parts = runs.map(({ values }) =>
    'bytes' in values
      ? values.bytes.subarray(values.offsets[start], values.offsets[start + rows])
      : undefined,
  );
  const textBytes = parts.reduce((sum, part) => sum + (part?.length ?? 0), 0);
  const rowBytes = joints.bytes.length + NUMBER_BYTES * runs.length;
  const slots = {
    cells: f64s(runs.length * rows, 'unfilled'),
    kinds: i32s(
      runs.length,
      runs.map(({ kind }) => kind),
    ),
    places: i32s(joints.offsets.length, joints.offsets),
    texts: u8s(joints.bytes.length + textBytes, joints.bytes),
    powers: powersOfTen(),
    output: u8s(rowBytes * rows + ESCAPE_BYTES * textBytes + SPOILT_BYTES, 'unfilled'),
  };
  return withWorkspace(slots, ({ cells, kinds, places, texts, powers, output }) => {
    const pairs = new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length);
    let filled = joints.bytes.length;
    for (const [j, { values, gaps }] of runs.entries()) {
      if (!('bytes' in values)) {
        cells.set(values.subarray(start, start + rows), j * rows);
        continue;
      }
      const shift = filled - values.offsets[start];
      for (let row = start, at = 2 * j * rows; row < start + rows; row++) {
        pairs[at++] = gaps?.[row] ? -1 : values.offsets[row] + shift;
        pairs[at++] = values.offsets[row + 1] + shift;
      }
      texts.set(parts[j] as Uint8Array, filled);
      filled = values.offsets[start + rows] + shift;
    }
    return output.slice(0, writeRecords(cells, runs.length, rows, kinds, places, texts, powers, output));
  });
}
