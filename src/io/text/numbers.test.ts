import { describe, expect, it } from 'vitest';
import { createRandom } from '../../core/random.ts';
import { readSheet, writeSheet } from '../index.ts';
import { toReadSettings } from '../options.ts';
import { parseBlock } from './block.ts';
import { detectLayout } from './layout.ts';
import { parseRegularBlock } from './regular-block.ts';

const random = createRandom(1);
const pick = (items) => items[Math.floor(random.uniform() * items.length)];
const digits = (count) => Array.from({ length: count }, () => pick('0123456789')).join('');
const encode = (text) => new TextEncoder().encode(text);

function awkwardDoubles() {
  const anyBits = new Float64Array(
    Uint32Array.from({ length: 100_000 }, () => random.uniform() * 2 ** 32).buffer,
  );
  const twos = Array.from({ length: 2098 }, (_, i) => 2 ** (i - 1074));
  const tens = Array.from({ length: 632 }, (_, i) => Number(`1e${i - 323}`));
  const edges = [...twos, ...tens].flatMap((x) => [x, x * (1 + 2 ** -52), x * (1 - 2 ** -53), -3 * x]);
  const usual = Array.from({ length: 50_000 }, () =>
    Number(`${digits((1 + random.uniform() * 17) | 0)}e${pick([-25, -17, -8, -3, 0, 4])}`),
  );
  // Few bits after the point put the last digit on a tie.
  const ties = Array.from(
    { length: 20_000 },
    () => Math.floor(2 ** (40 + 13 * random.uniform())) / 2 ** random.index(70),
  );
  const fractions = Array.from({ length: 50_000 }, () => 10 ** (26 * random.uniform() - 9));
  return Float64Array.from([
    ...anyBits,
    ...ties,
    ...fractions,
    ...edges,
    ...usual,
    0,
    Infinity,
    -Infinity,
    Number.MAX_VALUE,
  ]).filter((x) => !Number.isNaN(x));
}

describe('numbers in text', () => {
  it('are written as String writes them, and read back to the same bits', async () => {
    const x = awkwardDoubles();
    const bytes = await writeSheet({ x });
    const lines = new TextDecoder().decode(bytes).trim().split('\n').slice(1);
    expect(lines.filter((line, i) => line !== String(x[i])).slice(0, 5)).toEqual([]);
    const read = (await readSheet(bytes)).field('x').numbers();
    expect([...x.filter((value, i) => value !== read[i]).slice(0, 5)]).toEqual([]);
  });

  it('are rounded as Number rounds them, ties included', async () => {
    const ties = Array.from(
      { length: 2000 },
      (_, i) => `${2n ** 53n + BigInt(i)}${pick(['.0', '.5', 'e0', '0e-1', '.001'])}`,
    );
    const any = Array.from({ length: 50_000 }, () => {
      const exponent = pick(['', '', `e${pick(['', '-', '+'])}${digits(pick([1, 2, 3]))}`]);
      return `${pick(['', '-', '+'])}${digits(pick([0, 1, 1, 3, 9]))}.${'0'.repeat(pick([0, 0, 7]))}${digits(pick([1, 7, 8, 10, 16, 18, 22]))}${exponent}`;
    });
    const cells = [...ties, ...any];
    const read = (await readSheet(`x\n${cells.join('\n')}`)).field('x').numbers();
    expect(cells.filter((cell, i) => !Object.is(Number(cell), read[i])).slice(0, 5)).toEqual([]);
  });
});

describe('the fast reader', () => {
  const CELLS = [
    '1',
    '-2.5',
    '007',
    '3,5',
    '1e3',
    '1e',
    '',
    ' ',
    ' 4 ',
    'NA',
    'a b',
    'é',
    '"5"',
    '" 6 "',
    '""',
    '"a""b"',
    '"x\ny"',
    '"1,5"',
    '5" disk',
    '#',
    '.',
    '-',
    '12345678901234567890',
    '0.5x',
    '"',
    ' "q"',
    '"a"b',
    '# c',
    '\t',
    '5.',
    '-.5',
    '-0',
    '1.2.3',
    '1-2',
    '-007',
    '0.12345678901234',
    '123456789012345.6',
    '" "',
    '""""',
    `"${'x,'.repeat(40)}"`,
    '9'.repeat(70),
  ];
  const contents = ({ columns, lineOf, ...counts }) => ({
    ...counts,
    lines: Array.from({ length: columns[0].length }, (_, row) => lineOf(row)),
    cells: columns.map((cells) => Array.from({ length: cells.length }, (_, row) => cells.at(row))),
    surveys: columns.map((cells) => cells.survey()),
  });

  it('agrees with the general reader wherever it gives an answer', () => {
    let answered = 0;
    for (let trial = 0; trial < 6000; trial++) {
      const [delimiter, width, ending] = [pick([',', ';', '\t', ' ']), pick([1, 2, 3]), pick(['\n', '\r\n'])];
      const settings = toReadSettings({ delimiter, header: true, decimal: pick(['point', 'comma']) });
      const layout = detectLayout(`${['a', 'b', 'c'].slice(0, width).join(delimiter)}\n`, settings);
      const row = () =>
        Array.from({ length: pick([width, width, width, width, 1]) }, () => pick(CELLS)).join(delimiter);
      const text = Array.from({ length: 3 }, () => row() + ending).join('');
      const fast = parseRegularBlock(encode(text), 2, layout);
      if (!fast) continue;
      answered++;
      expect(contents(fast), JSON.stringify({ text, delimiter, width })).toEqual(
        contents(parseBlock(encode(text), 2, layout)),
      );
    }
    expect(answered).toBeGreaterThan(800);
  });
});
