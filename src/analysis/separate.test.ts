import { expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { blendedSources } from '../../test/support/pursuit.ts';
import { optionsOf } from '../core/decisions.ts';
import { createRandom } from '../core/random.ts';
import { saveModel } from '../workflow/save.ts';
import { separate } from './separate.ts';

const { x, sources } = blendedSources(900, 3, 1);
const channels = { a: x[0], b: x[1], c: x[2] };
const column = (valueAt) => x[0].map((_, row) => valueAt(row));
const random = createRandom(1);

it.each([
  ['a repeated row', (row) => (row > 400 ? row - 1 : row) / 250],
  ['a row out of place', (row) => (row === 700 ? 3 : row) / 250],
  ['a start in each epoch', (row) => (row % 100) / 250 - 0.1],
  ['rounding to milliseconds', (row) => Number((row / 250 + 0.0004 * random.uniform()).toFixed(3))],
])('finds a clock and its rate despite %s', (_, timeAt) => {
  const { model, time, rate } = separate({ ...channels, u: column(timeAt) });
  expect([model.columns.names, time, rate]).toEqual([['a', 'b', 'c'], 'u', 250]);
});

it('passes triggers, epochs and further clocks through, whatever their names', () => {
  const others = {
    p: column((row) => (row % 23 === 0 ? row % 200 : 0)),
    q: column((row) => Math.floor(row / 30)),
    r: column((row) => 3.3 * (row % 200 < 50)),
    s: column((row) => 4 * row),
    t: column((row) => row / 250),
  };
  const { model, time, decisions } = separate({ ...others, ...channels });
  expect([model.columns.names, time]).toEqual([['a', 'b', 'c'], 't']);
  expect(decisions.find(({ option }) => option === 'exclude').reason).toMatch(/"p", "q", "r", "s"/);
  expect(separate({ ...others, ...channels }, { columns: ['a', 'r'] }).model.columns.names).toEqual([
    'a',
    'r',
  ]);
});

it('takes blends of square waves and sawtooths for channels', () => {
  const [square, slow, saw] = [(row) => row % 80 < 40, (row) => row % 150 < 75, (row) => (row % 41) / 20];
  for (const other of [slow, saw]) {
    const blends = {
      a: column((row) => square(row) + 0.6 * other(row)),
      b: column((row) => 0.5 * square(row) + other(row)),
    };
    expect(separate(blends).model.columns.names).toEqual(['a', 'b']);
  }
});

it('is repeated by its decisions', () => {
  const data = { t: column((row) => row / 250), ...channels, e: column((row) => Math.floor(row / 30)) };
  const first = separate(data, { highPass: 2 });
  expect(saveModel(separate(data, optionsOf(first.decisions)).model)).toBe(saveModel(first.model));
});

it('asks for the rate if the clock could be in any unit', () => {
  expectRefusal(
    () => separate({ ms: column((row) => 4 * row), ...channels }, { highPass: 1 }),
    'invalid-option',
    /rate/,
  );
});

it("gives each source's share of the variance, and its strongest channels", () => {
  const blend = (first, second) => column((row) => first * sources[0][row] + second * sources[1][row]);
  const found = separate({ a: blend(0, 5), b: blend(1, 0), c: blend(30, 10), d: blend(2, 1) }).sources;
  expect(found.map(({ strongest }) => strongest)).toEqual([
    ['b', 'c', 'd'],
    ['a', 'd', 'c'],
  ]);
  expectClose(
    found.map(({ share }) => share),
    [2.7 / 4, 1.3 / 4],
    { absolute: 0.03 },
  );
});
