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
  { values, isNull }: Page,
  type: StoredType,
  spelling: Spelling,
  explain: (error: unknown) => unknown,
): Cells {
  const { length } = values;
  const { storage, show } = type;
  const numbers = !show && /^(?:float|u?int)/.test(storage ?? '') ? toDoubles(values, isNull) : undefined;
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
function toDoubles(values: Page['values'], isNull: Page['isNull']): Float64Array | undefined {
  if (values instanceof Float64Array && !isNull) return values;
  if (!ArrayBuffer.isView(values)) return undefined;
  const numbers = new Float64Array(values.length);
  const long = values instanceof BigInt64Array || values instanceof BigUint64Array;
  if (long) {
    const halves = new (values instanceof BigInt64Array ? Int32Array : Uint32Array)(
      values.buffer as ArrayBuffer,
      values.byteOffset,
      2 * values.length,
    );
    for (let row = 0; row < numbers.length; row++)
      numbers[row] = halves[2 * row + 1] * 2 ** 32 + (halves[2 * row] >>> 0);
  } else numbers.set(values as ArrayLike<number>);
  for (let row = 0; isNull && row < numbers.length; row++) if (isNull(row)) numbers[row] = Number.NaN;
  for (let row = 0; long && row < numbers.length; row++)
    if (Math.abs(numbers[row]) >= 2 ** 53) return undefined;
  return numbers;
}

/** Makes every cell readable. Nested Parquet columns wait for this, since most only pass through. */
export async function loadCells(fields: readonly Field[]): Promise<void> {
  for (const { cells } of fields) for (const { load } of cells.stored ?? []) if (load) await load();
}
