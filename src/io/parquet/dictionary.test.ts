import { expect, it } from 'vitest';
import { createRandom } from '../../core/random.ts';
import { readSheet, writeSheet } from '../index.ts';

const random = createRandom(1);

it.each([1, 2, 37, 3000, 1e9])(
  'keeps each value and gap through Parquet, among %i distinct ones',
  async (distinct) => {
    const draw = (make) =>
      Array.from({ length: 9001 }, () => (random.index(7) ? make(random.index(distinct)) : null));
    const x = Float64Array.from(
      draw((k) => (k === 1 ? -0 : k / 8)),
      (value) => value ?? Number.NaN,
    );
    const text = draw((k) => `${'a'.repeat(k % 19)}é${k}`);
    const [numbers, texts] = (await readSheet(await writeSheet({ x, text }, 'parquet'))).fields;
    expect([...numbers.numbers()]).toEqual([...x]);
    expect(texts.texts()).toEqual(text);
  },
);
