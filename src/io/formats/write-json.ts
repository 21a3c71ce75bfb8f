import type { Batches } from '../sheet.ts';
import { isClock, storedCells } from '../storage.ts';
import { type OutputColumn, typedGroups } from './typed-output.ts';

const CELLS_AT_ONCE = 16_384;

/** Writes a record for each row: as JSON Lines, or else as one array. */
export async function* writeJson(batches: Batches, lines: boolean): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  let before = lines ? '' : '[\n';
  for await (const columns of typedGroups(batches)) {
    const keys = columns.map(({ name }, j) => `${j ? ',' : '{'}${JSON.stringify(name)}:`);
    const writers = columns.map(valueWriter);
    const [rowCount, step] = [columns[0].values.length, Math.ceil(CELLS_AT_ONCE / columns.length)];
    for (let start = 0; start < rowCount; start += step) {
      let text = '';
      for (let row = start; row < Math.min(start + step, rowCount); row++) {
        text += before;
        for (let j = 0; j < keys.length; j++) text += keys[j] + writers[j](row);
        text += lines ? '}\n' : '}';
        before = lines ? '' : ',\n';
      }
      yield encoder.encode(text);
    }
  }
  if (!lines) yield encoder.encode(before === '[\n' ? '[]\n' : '\n]\n');
}

function valueWriter({ storage, values }: OutputColumn): (row: number) => string {
  const timed = storage === 'date' || isClock(storage);
  const at = timed ? storedCells(values, storage, {}).at : (row: number) => values[row];
  return (row) => {
    const value = at(row);
    if (typeof value === 'bigint') return String(value);
    // JSON has no word for infinity, but this number is read as it.
    return value === Infinity ? '1e999' : value === -Infinity ? '-1e999' : JSON.stringify(value);
  };
}
