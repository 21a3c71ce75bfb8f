import { extentOf } from '../../numeric/moments.ts';
import { type Cells, cellsOf, createCells } from '../../schema/cells.ts';
import type { Field } from '../../schema/field.ts';
import type { Spelling } from '../../schema/spelling.ts';
import { isClock, type Stored, type StoredType } from '../../schema/storage.ts';
import { timeWriter, toCell } from './show.ts';
import { spansFrom, startsQuoted, type Texts } from './texts.ts';

/** A typed column's physical values. Those with `isNull` are missing, whatever they hold. */
export interface Page {
  values: ArrayLike<unknown> | Texts;
  isNull?(row: number): boolean;
  /** Where it is at hand, the same as a bit for each row, the first in the lowest place, that is 0 if it is missing. */
  validity?: Uint8Array;
}

/** The cells of a typed column, which is decoded when they are first asked for. `explain` rewords a failure. */
export function storedCells(
  { length, page, type, stored }: { length: number; page(): Page; type: StoredType; stored?: Stored },
  spelling: Spelling,
  explain: (error: unknown) => unknown = (error) => error,
): Cells {
  let cells: Cells | undefined;
  function decoded(): Cells {
    try {
      cells ??= cellsOfPage(page(), type, spelling, explain);
      return cells;
    } catch (error) {
      throw explain(error);
    }
  }
  return {
    length,
    spelling,
    stored: stored && [stored],
    get doubles() {
      return decoded().doubles;
    },
    at: (row) => decoded().at(row),
    survey: () => decoded().survey(),
    tally: (sampled) => decoded().tally(sampled),
    spans: (row) => decoded().spans?.(row),
    ticks: (row) => decoded().ticks?.(row),
  };
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Times show as ISO text, which keeps every digit. */
function cellsOfPage(
  page: Page,
  type: StoredType,
  spelling: Spelling,
  explain: (error: unknown) => unknown,
): Cells {
  const { values, isNull } = page;
  const { length } = values;
  const { storage, show } = type;
  const numbers = !show && /^(?:float|u?int)/.test(storage ?? '') ? toDoubles(page) : undefined;
  if (numbers) return cellsOf(numbers, spelling);
  const reader =
    <Result>(convert: (value: unknown) => Result) =>
    (row: number) => {
      if (isNull?.(row)) return null;
      const value =
        'bytes' in values ? values.bytes.subarray(values.offsets[row], values.offsets[row + 1]) : values[row];
      try {
        return value === null || value === undefined ? null : convert(value);
      } catch (error) {
        throw explain(error);
      }
    };
  if (storage === 'date' || isClock(storage)) {
    const ticks = reader(type.ticks ?? ((value) => value as number));
    const textOf = timeWriter(storage);
    return createCells(length, (row) => textOf(ticks(row)), spelling, { ticks });
  }
  if (show || storage !== 'string')
    return createCells(length, reader(show ?? (storage === 'boolean' ? Boolean : toCell)), spelling);
  const at = reader((text) => (typeof text === 'string' ? text : decoder.decode(text as Uint8Array)));
  if (!('bytes' in values) || startsQuoted(values)) return createCells(length, at, spelling);
  return createCells(length, at, spelling, { spans: (row) => spansFrom(values, row) });
}

/** Numbers as doubles with `NaN` for the missing, if doubles hold them exactly. */
function toDoubles({ values, isNull, validity }: Page): Float64Array | undefined {
  if (values instanceof Float64Array && !isNull) return values;
  if (!ArrayBuffer.isView(values)) return undefined;
  const long = values instanceof BigInt64Array || values instanceof BigUint64Array;
  const numbers = long ? nearestDoubles(values) : new Float64Array(values as ArrayLike<number>);
  if (validity) blankByBits(numbers, validity);
  else for (let row = 0; isNull && row < numbers.length; row++) if (isNull(row)) numbers[row] = Number.NaN;
  if (!long) return numbers;
  const { min, max } = extentOf(numbers);
  return Math.max(-min, max) < 2 ** 53 ? numbers : undefined;
}

function nearestDoubles(values: BigInt64Array | BigUint64Array): Float64Array {
  const numbers = new Float64Array(values.length);
  const Halves = values instanceof BigInt64Array ? Int32Array : Uint32Array;
  const halves = new Halves(values.buffer as ArrayBuffer, values.byteOffset, 2 * values.length);
  for (let row = 0; row < numbers.length; row++)
    numbers[row] = halves[2 * row + 1] * 2 ** 32 + (halves[2 * row] >>> 0);
  return numbers;
}

function blankByBits(numbers: Float64Array, validity: Uint8Array): void {
  for (let byte = 0; 8 * byte < numbers.length; byte++) {
    for (let nulls = ~validity[byte] & 0xff; nulls; nulls &= nulls - 1)
      numbers[8 * byte + 31 - Math.clz32(nulls & -nulls)] = Number.NaN;
  }
}

/** Makes every cell readable. Nested Parquet columns wait for this, since most only pass through. */
export async function loadCells(fields: readonly Field[]): Promise<void> {
  for (const { cells } of fields) for (const { load } of cells.stored ?? []) if (load) await load();
}
