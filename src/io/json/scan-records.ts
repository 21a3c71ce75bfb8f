import { readRecords } from '../../numeric/simd/generated/read-records.ts';
import { i32s, u8s, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { LIMITS } from '../limits.ts';
import { columnSlots, linesAbove, takeColumns } from '../text/columns.ts';
import { surveyText } from '../text/lines.ts';
import type { Texts } from '../typed/texts.ts';
import { blockTask } from '../workers.ts';

/** The routine's reason for stopping at a key that has no column. */
const NEW_KEY = 2;
/** Numbers have a point. Those in quotes are text, which is read as the options say. */
const NUMERALS = { mark: 46, quote: -1 };

export const NO_KEYS: Texts = { length: 0, bytes: new Uint8Array(), offsets: new Int32Array(1) };

function slotsFor(bytes: Uint8Array, known: Texts, stride: number) {
  const width = known.length;
  // A key takes at least four bytes, with its quotes and its value.
  const mostKeys = stride ? width : Math.min(width + (bytes.length >> 2), LIMITS.columns + 1);
  return {
    ...columnSlots(bytes, width, stride),
    keys: u8s(known.bytes.length + (stride ? 0 : bytes.length), known.bytes),
    ends: i32s(mostKeys + 1, known.offsets),
    table: i32s(2 ** Math.ceil(Math.log2(2 * mostKeys + 2))),
    starts: i32s(stride, 'unfilled'),
    escapes: u8s(width),
    result: i32s(4),
  };
}

type Found = Workspace<ReturnType<typeof slotsFor>> & { rows: number };

/** Reads the records at the start of some bytes, or only adds their keys if there is no `stride`. */
function scan<Result>(
  bytes: Uint8Array,
  known: Texts,
  stride: number,
  use: (found: Found) => Result,
): Result {
  return withWorkspace(slotsFor(bytes, known, stride), (arrays) => {
    const { input, keys, ends, table, bounds, starts, escapes, result } = arrays;
    input[bytes.length] = 0;
    bounds.fill(0);
    const lookUp = [keys, ends, known.length, ends.length - 1, table, table.length - 1] as const;
    const rows = readRecords(
      input,
      ...lookUp,
      stride || bytes.length,
      stride,
      bounds,
      starts,
      escapes,
      result,
    );
    return use({ ...arrays, rows });
  });
}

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
    const { input, rows, starts, escapes } = found;
    const [used, stop, reason] = found.result;
    const columns = takeColumns(found, { width: keys.length, capacity: stride, rows, ...NUMERALS });
    const { lineCount, ascii } = surveyText(input, used, source);
    return {
      ...columns,
      used,
      stop,
      newKey: reason === NEW_KEY,
      lineCount,
      ascii,
      above: rows === lineCount ? undefined : linesAbove(bytes, starts.subarray(0, rows)),
      escaped: escapes.slice(),
    };
  });
}

export const splitRecordsTask = blockTask('split records', splitRecords);
