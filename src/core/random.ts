import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

/** A seeded source of random numbers. */
export interface Random {
  /** Uniform on [0, 1). */
  uniform(): number;
  /** Standard normal. */
  normal(): number;
  /** Uniform on 0, 1, …, count − 1. */
  index(count: number): number;
  /** Shuffles in place, and returns its argument. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items;
}

/**
 * Random numbers from a seed. Each `stream` of a seed is independent of the others, so work that is
 * split between threads gives the same bits when each piece takes the stream of its own index.
 */
export function createRandom(seed: number, stream = 0): Random {
  // The generator's first outputs are alike for alike states, so each word of the state is hashed.
  const state = [1, 2, 3, 4].map((word) => mix(mix(mix(mix(word) ^ seed) ^ (seed / 2 ** 32)) ^ stream));
  const generator = xoroshiro128plusFromState(state);
  const uniform = () => uniformFloat64(generator);
  const index = (count: number) => uniformInt(generator, 0, count - 1);
  return {
    uniform,
    index,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    shuffle(items) {
      for (let last = items.length - 1; last > 0; last--) {
        const chosen = index(last + 1);
        const item = items[chosen];
        items[chosen] = items[last];
        items[last] = item;
      }
      return items;
    },
  };
}

/** 0, 1, …, count − 1. */
export function sequence(count: number): Int32Array {
  const indices = new Int32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

/** The 32-bit finaliser of MurmurHash3: every input bit affects every output bit. */
export function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
