// Which rearrangements of a test's second variable are as likely as the observed one, if the null is true.
import * as v from 'valibot';
import { KernelkitError, show } from '../../core/errors.ts';
import { encodeLabels, type Label } from '../../core/labels.ts';
import { described, optionError, type Settings, seed, whole } from '../../core/options.ts';
import type { Random } from '../../core/random.ts';

export interface PermutationOptions {
  /** Random rearrangements to try. A design that has no more than this many is enumerated. Default 999. */
  permutations?: number;
  /** A label for each row, such as its subject or cage, when rows that share one are not independent. */
  blocks?: ArrayLike<Label>;
  /**
   * Whether values are exchanged `'within'` each block, or between `'whole'` blocks. By default whole blocks
   * if each holds a single value, and otherwise within them.
   */
  permute?: 'within' | 'whole';
  /** Default 0. */
  seed?: number;
}

export const permutationOptions = {
  permutations: v.optional(whole(1, 10_000_000), 999),
  blocks: v.optional(
    described(
      v.custom<ArrayLike<Label>>((given) => typeof given === 'object' && !!given),
      'a label for each row',
    ),
  ),
  permute: v.optional(v.picklist(['within', 'whole'])),
  seed,
};

/** Units (rows, or whole blocks) that trade values within their stratum. */
export interface Design {
  /** The rows of unit u are `rows[starts[u]]` up to `rows[starts[u + 1]]`. */
  rows: Int32Array;
  starts: Int32Array;
  /** For each unit, the first one of its stratum that holds the same values. */
  kinds: Int32Array;
  /** Where each stratum's units end. */
  ends: Int32Array;
}

export type Scheme = 'free' | 'within' | 'whole';

/** How rows with these value `codes` may be rearranged, and each row's block. */
export function schemeOf(codes: Int32Array, { blocks, permute }: Settings<typeof permutationOptions>) {
  if (!blocks) {
    if (permute) throw optionError('permute', 'given along with blocks', permute);
    return { scheme: 'free' as Scheme, blocks: new Int32Array(codes.length) };
  }
  const encoded = encodeLabels(blocks, codes.length, 'blocks');
  const members = membersOf(encoded.codes);
  const mixed = members.some((rows) => rows.some((row) => codes[row] !== codes[rows[0]]));
  const uneven = members.find((rows) => rows.length !== members[0].length);
  if (permute === 'whole' && mixed && uneven) {
    const [a, b] = [members[0], uneven].map((rows) => `${show(blocks[rows[0]])} has ${rows.length}`);
    throw new KernelkitError(
      'invalid-data',
      `Whole blocks that hold several values can be exchanged only if they have equally many rows, but ${a} and ${b}.`,
    );
  }
  return { scheme: permute ?? ((mixed ? 'within' : 'whole') as Scheme), blocks: encoded.codes };
}

export function toDesign(codes: Int32Array, blocks: Int32Array, scheme: Scheme): Design {
  const members = membersOf(blocks);
  const strata = scheme === 'whole' ? [members] : members.map((rows) => rows.map((row) => [row]));
  const [rows, starts, kinds, ends]: number[][] = [[], [0], [], []];
  for (const units of strata) {
    const firsts = new Map<string, number>();
    for (const unit of units) {
      const values = unit.map((row) => codes[row]);
      const key = values.every((value) => value === values[0]) ? String(values[0]) : values.join();
      if (!firsts.has(key)) firsts.set(key, kinds.length);
      kinds.push(firsts.get(key) as number);
      for (const row of unit) rows.push(row);
      starts.push(rows.length);
    }
    ends.push(kinds.length);
  }
  const typed = (numbers: number[]) => Int32Array.from(numbers);
  return { rows: typed(rows), starts: typed(starts), kinds: typed(kinds), ends: typed(ends) };
}

function membersOf(blocks: Int32Array): number[][] {
  const members = new Map<number, number[]>();
  for (const [row, block] of blocks.entries()) if (!members.get(block)?.push(row)) members.set(block, [row]);
  return [...members.values()];
}

/** The number of distinct arrangements. It may be `Infinity`. */
export function countArrangements({ kinds, ends }: Design): number {
  return ends.reduce((count, end, s) => count * countOrders(kinds.subarray(s && ends[s - 1], end)), 1);
}

function countOrders(kinds: Int32Array): number {
  const seen = new Map<number, number>();
  return kinds.reduce((count, kind, i) => {
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return (count * (i + 1)) / (seen.get(kind) as number);
  }, 1);
}

/**
 * Fills `sources` with the row that each row takes its value from: in a random arrangement, or in the one
 * with this number among them all.
 */
export function arrange({ rows, starts, kinds, ends }: Design, which: Random | number, sources: Int32Array) {
  const dealt = kinds.slice();
  for (let s = 0, rest = which; s < ends.length; s++) {
    const stratum = dealt.subarray(s && ends[s - 1], ends[s]);
    if (typeof rest === 'number') rest = unrank(stratum, rest);
    else rest.shuffle(stratum);
  }
  for (let unit = 0; unit < dealt.length; unit++) {
    const last = starts[dealt[unit] + 1] - 1;
    for (let k = starts[unit], from = starts[dealt[unit]]; k < starts[unit + 1]; k++, from++) {
      sources[rows[k]] = rows[Math.min(from, last)];
    }
  }
}

/** Puts a stratum in the distinct order that `index` ends in, and gives what is left of the index. */
function unrank(kinds: Int32Array, index: number): number {
  const all = countOrders(kinds);
  const left = new Map<number, number>();
  for (const kind of kinds) left.set(kind, (left.get(kind) ?? 0) + 1);
  for (let place = 0, orders = all, rank = index % all; place < kinds.length; place++) {
    for (const [kind, count] of left) {
      const starting = (orders * count) / (kinds.length - place);
      if (rank < starting) {
        [kinds[place], orders] = [kind, starting];
        left.set(kind, count - 1);
        break;
      }
      rank -= starting;
    }
  }
  return Math.floor(index / all);
}
