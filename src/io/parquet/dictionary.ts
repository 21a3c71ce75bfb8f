import { numberValues, packIntegers } from '../../numeric/simd/generated/pack-values.ts';
import { i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { concatBytes } from '../source.ts';
import { bytesOf } from '../typed/gaps.ts';
import type { OutputColumn } from '../typed/output.ts';
import { writeVarint } from './thrift.ts';

export interface Dictionary {
  /** The first row of each distinct value. */
  firsts: Int32Array;
  /** Each row's place among those: the width of a place in bits, and then one packed run, in groups of eight. */
  places: Uint8Array;
}

/** A dictionary is given up when more than this many values, and a quarter of the rows so far, have been new. */
const FREE_ENTRIES = 1000;

/** A dictionary of values without gaps, if they repeat enough to gain from one. */
export function dictionaryOf(values: OutputColumn['values']): Dictionary | undefined {
  const { length } = values;
  const [stored, ends] = 'bytes' in values ? [values.bytes, values.offsets] : [bytesOf(values), []];
  // That is looked at after each such number of rows. The table is at most half full.
  const most = Math.min(length, 2 * FREE_ENTRIES + Math.ceil(length / 4));
  const bits = 1 + Math.ceil(Math.log2(most + 1));
  const slots = {
    bytes: u8s(stored.length, stored),
    offsets: i32s(ends.length, ends),
    table: i32s(2 ** bits),
    firsts: i32s(most, 'unfilled'),
    places: i32s(length, 'unfilled'),
  };
  return withWorkspace(slots, ({ bytes, offsets, table, firsts, places }) => {
    const size = 'bytes' in values ? 0 : values.BYTES_PER_ELEMENT;
    let count = 0;
    for (let from = 0; from < length; from += FREE_ENTRIES) {
      const to = Math.min(from + FREE_ENTRIES, length);
      count = numberValues(bytes, offsets, size, from, to, count, table, bits, firsts, places);
      if (count > FREE_ENTRIES + to / 4) return undefined;
    }
    return 2 * count < length ? { firsts: firsts.slice(0, count), places: packed(places, count) } : undefined;
  });
}

function packed(given: Int32Array, count: number): Uint8Array {
  const width = Math.max(1, Math.ceil(Math.log2(count)));
  const groups = Math.ceil(given.length / 8);
  const head = [width];
  writeVarint(head, 2 * groups + 1);
  return withWorkspace(
    { places: i32s(given.length, given), bytes: u8s(groups * width) },
    ({ places, bytes }) => {
      packIntegers(places, places.length, width, bytes);
      return concatBytes([Uint8Array.from(head), bytes]);
    },
  );
}
