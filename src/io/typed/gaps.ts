// Missing values, as a byte for each row: 1 if it is missing.
import { dropGaps, findGaps, packZeros } from '../../numeric/simd/generated/pack-values.ts';
import { copyOf, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** The gaps among doubles, if there are any. */
export function gapsIn(numbers: Float64Array): Uint8Array | undefined {
  if (!numbers.includes(Number.NaN)) return undefined;
  return withWorkspace(
    { values: copyOf(numbers), gaps: u8s(numbers.length, 'unfilled') },
    ({ values, gaps }) => {
      findGaps(values, values.length, gaps);
      return gaps.slice();
    },
  );
}

/** A bit for each byte, the first in the lowest place, that is set if the byte is zero; and how many are. */
export function zeroBits(given: Uint8Array): { bits: Uint8Array; count: number } {
  const slots = { bytes: u8s(given.length, given), bits: u8s(Math.ceil(given.length / 8), 'unfilled') };
  return withWorkspace(slots, ({ bytes, bits }) => {
    const count = packZeros(bytes, bytes.length, bits);
    return { bits: bits.slice(), count };
  });
}

/** The values of the rows that are no gaps, and any values after the last row. */
export function withoutGaps<Values extends Float64Array | BigInt64Array | BigUint64Array | Int32Array>(
  all: Values,
  given: Uint8Array,
): Values {
  const slots = {
    values: u8s(all.byteLength, bytesOf(all)),
    gaps: u8s(all.length),
    kept: u8s(all.byteLength, 'unfilled'),
  };
  return withWorkspace(slots, ({ values, gaps, kept }) => {
    gaps.set(given);
    const { buffer } = kept.slice(0, dropGaps(values, all.BYTES_PER_ELEMENT, gaps, all.length, kept));
    return new (all.constructor as new (buffer: ArrayBuffer) => Values)(buffer);
  });
}
