import { readRecords } from '../../numeric/simd/generated/read-records.ts';
import { f64s, i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { LIMITS } from '../limits.ts';
import { copySlots, linesAbove, takeColumns } from '../text/columns.ts';
import { surveyText } from '../text/lines.ts';
import { powersOfTen } from '../text/powers.ts';
import type { Texts } from '../typed/texts.ts';
import { blockTask } from '../workers.ts';

// These are as `routines/read-records.ts` has them.
const NEW_KEY = 2;
const TRAITS = { escaped: 1, numbers: 2 };

export const NO_KEYS: Texts = { length: 0, bytes: new Uint8Array(), offsets: new Int32Array(1) };

/** Reads the records at the start of some bytes, or only adds their keys if there is no `stride`. */
function scan<Result>(
  bytes: Uint8Array,
  known: Texts,
  stride: number,
  use: (found: Found) => Result,
): Result {
  const width = known.length;
  // A key takes at least four bytes, with its quotes and its value.
  const mostKeys = stride ? width : Math.min(width + (bytes.length >> 2), LIMITS.columns + 1);
  const mask = 2 ** Math.ceil(Math.log2(2 * mostKeys + 2)) - 1;
  const slots = {
    input: u8s(bytes.length + 1, bytes),
    keys: u8s(known.bytes.length + (stride ? 0 : bytes.length), known.bytes),
    ends: i32s(mostKeys + 1, known.offsets),
    table: i32s(mask + 1),
    powers: powersOfTen(),
    numbers: f64s(width * stride, 'unfilled'),
    bounds: i32s(2 * width * stride),
    starts: i32s(stride, 'unfilled'),
    traits: u8s(width),
    result: i32s(4),
    ...copySlots(bytes.length, width * stride),
  };
  return withWorkspace(slots, (arrays) => {
    const { input, keys, ends, table, powers, numbers, bounds, starts, traits, result } = arrays;
    input[bytes.length] = 0;
    numbers.fill(Number.NaN);
    const rows = readRecords(
      input,
      keys,
      ends,
      width,
      mostKeys,
      table,
      mask,
      powers,
      stride || bytes.length,
      stride,
      numbers,
      bounds,
      starts,
      traits,
      result,
    );
    return use({ ...arrays, rows });
  });
}

type Found = Record<'input' | 'keys' | 'traits' | 'copies', Uint8Array> &
  Record<'ends' | 'bounds' | 'starts' | 'result' | 'copyEnds', Int32Array> & {
    numbers: Float64Array;
    rows: number;
  };

/** The known keys and those of the records in some bytes, and how many records and bytes that took. */
export function findKeys(bytes: Uint8Array, known: Texts): { keys: Texts; rows: number; used: number } {
  return scan(bytes, known, 0, ({ keys, ends, rows, result: [used, , , length] }) => ({
    keys: { length, bytes: keys.slice(0, ends[length]), offsets: ends.slice(0, length + 1) },
    rows,
    used,
  }));
}

/** Bytes that start with records, their keys, and the most records to read. */
export interface RecordBytes {
  bytes: Uint8Array;
  keys: Texts;
  stride: number;
  source: string;
}

/** The values of the records, by column. Reading `used` so many bytes, and then came to a `stop`. */
export function splitRecords({ bytes, keys, stride, source }: RecordBytes) {
  return scan(bytes, keys, stride, (found) => {
    const { input, rows, starts, traits } = found;
    const [used, stop, reason] = found.result;
    const shape = { width: keys.length, capacity: stride, rows };
    const columns = takeColumns(found, shape, (j) => (traits[j] & TRAITS.numbers) > 0);
    const { lineCount, ascii } = surveyText(input, used, source);
    return {
      ...columns,
      used,
      stop,
      newKey: reason === NEW_KEY,
      lineCount,
      ascii,
      above: rows === lineCount ? undefined : linesAbove(bytes, starts.subarray(0, rows)),
      escaped: traits.map((trait) => trait & TRAITS.escaped),
    };
  });
}

export const splitRecordsTask = blockTask('split records', splitRecords);
