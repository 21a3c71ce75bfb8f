import { type Slot, u8s } from '../../numeric/simd/workspace.ts';

const EXACT_POWER = 22;
const LEAST_POWER = -293;
const GREATEST_POWER = 324;

const inHalves = (value: number) => value * 0x10001;
/** A word for each vector that splits digits: a reciprocal rounded up and its divisor, three times, and then zeros. */
const DIGIT_LANES = [
  Math.ceil(2 ** 40 / 10_000),
  10_000,
  Math.ceil(2 ** 20 / 100),
  100,
  inHalves(Math.ceil(2 ** 10 / 10)),
  // Taking this many for each ten from a pair, moved up one byte, leaves the units there and the tens below.
  inHalves(10 * 256 - 1),
  0x30303030,
];

let table: Uint8Array | undefined;

/** The table that numbers are read and written with. `routines/shared/powers-of-ten.ts` has its layout. */
export function powersOfTen(): Slot<Uint8Array> {
  table ??= tabulate();
  return u8s(table.length, table);
}

function tabulate(): Uint8Array {
  const tens = [1n];
  while (tens.length <= GREATEST_POWER) tens.push(10n * tens[tens.length - 1]);
  const exact = tens.slice(0, EXACT_POWER + 1);
  const doubles = new BigUint64Array(Float64Array.from(exact, Number).buffer);
  const words = [...exact, ...doubles, ...exact.map((ten, power) => ten >> BigInt(power))];
  for (let power = LEAST_POWER; power <= GREATEST_POWER; power++) {
    const size = tens[Math.abs(power)];
    const shift = BigInt(127 - Math.floor(power * Math.log2(10)));
    // The shift of a negated number rounds its size up.
    const leading = power < 0 ? (1n << shift) / size + 1n : -(-size << shift);
    words.push(leading, leading >> 64n);
  }
  for (const lane of DIGIT_LANES) words.push(...Array(2).fill(BigInt(lane) * 0x100000001n));
  return new Uint8Array(new BigUint64Array(words).buffer);
}
