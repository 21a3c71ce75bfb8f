// Pipelines on a table with all that a schema reads, and new rows that test each part of it.
import { createRandom } from '../../src/core/random.ts';
import { classify, fitPipeline, regress } from '../../src/index.ts';
import { toSheet } from '../../src/schema/sheet.ts';

const AWKWARD = `it's "a" \`b\`\\; -- <i>`;
const KINDS = ['Plain', `O'Neil "x" \\ <b>`, '$'.concat('{env:HOME}'), 'two words'];

function draw(count, seed) {
  const random = createRandom(seed);
  const column = (cell) => Array.from({ length: count }, (_, row) => cell(row));
  const size = column(() => Math.exp(random.normal()));
  const kind = column((row) => (row % 11 === 10 ? null : KINDS[random.index(KINDS.length)]));
  const day = column((row) => (row % 17 === 16 ? null : new Date(1.6e12 + 36e5 * random.index(20_000))));
  const depth = column((row) => (row % 7 === 6 ? -999 : row % 13 === 12 ? null : random.uniform()));
  const y = column(
    (row) =>
      Math.log(size[row]) +
      KINDS.indexOf(kind[row]) +
      +(day[row]?.getUTCDay() === 0) +
      0.3 * size[row] * random.normal(),
  );
  return { columns: { size, [AWKWARD]: kind, day, depth }, y };
}

const { columns, y } = draw(300, 1);
const training = toSheet(columns, { missing: ['-999'] });
const levels = y.map((value) => (value < 0.5 ? "lo'w" : value < 2 ? 'middle' : 'high'));

const fresh = draw(60, 2).columns;
fresh.size.splice(1, 3, 1e4, -5, null);
fresh[AWKWARD].splice(0, 7, 'never seen', 'PLAIN', 'plain', 'Two Words', 'NA', '', 'Plain ');
fresh.day[5] = new Date('1961-04-12T06:07:00Z');

/** With gaps, respelt and unseen categories, and values far outside the training range. */
export const newRows = { id: [...fresh.size.keys()], ...fresh };

const once = (fit) => {
  let model;
  return () => (model ??= fit());
};
const linear = { method: 'least-squares' };

export const pipelines = {
  'the default regression': once(() => regress(training, y).model),
  'the default classifier': once(() => classify(training, levels).model),
  'a quantile': once(() => regress(training, y, { method: 'pursuit', quantile: 0.9, terms: 2 }).model),
  'a transformed target': once(() => regress(training, y, { ...linear, targetTransform: 'kdi' }).model),
  'a target as normal scores': once(
    () =>
      regress(training, y, {
        ...linear,
        targetTransform: { step: 'kdi', output: 'normal', outside: 'extrapolate' },
      }).model,
  ),
  'a threshold between numbered classes': once(
    () =>
      classify(
        training,
        y.map((value) => +(value > 2.5)),
        { method: 'discriminant', threshold: 0.2 },
      ).model,
  ),
  'steps that only transform': once(() =>
    fitPipeline(training, { steps: ['dates', 'kdi', 'impute', 'one-hot', 'pca'] }),
  ),
};
