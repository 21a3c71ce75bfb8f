import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { loadModel } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';

const random = createRandom(5);
const column = (make) => Array.from({ length: 60 }, (_, row) => make(row));
const z = column(random.normal);

/** Fits `y` exactly, and gives what the command and the library then predict for the first of some new rows. */
function fitted(training, flags = '') {
  const folder = scratch({ 'a.txt': training });
  folder.run(`regress a.txt --target y --method least-squares --model m.json --output out.csv${flags}`);
  const model = loadModel(folder.read('m.json'));
  return {
    folder,
    expectPrediction(records, expected) {
      const text = [Object.keys(records[0]), ...records.map(Object.values)].map((cells) => cells.join('\t'));
      const { columns, stderr } = folder.run('apply m.json - --header --format csv', `${text.join('\n')}\n`);
      expect(columns.predicted[0]).toBeCloseTo(expected, 3);
      expect(model.predict(records[0])[0]).toBeCloseTo(columns.predicted[0], 9);
      return stderr;
    },
  };
}

describe('a saved model reads new rows as it read its own', () => {
  it('with their decimal mark', () => {
    const rows = column((row) => [1000 + 137 * row, 10 + random.index(80)]);
    const lines = rows.map(([price, area]) =>
      `${price.toLocaleString('de')}\t${area},0\t${(price / 100 + area).toFixed(2)}`.replace(
        /\.(\d\d?)$/,
        ',$1',
      ),
    );
    fitted(`price\tarea\ty\n${lines.join('\n')}\n`).expectPrediction([{ price: '3.500', area: '50' }], 85);
  });

  it('with their marks of a missing value', () => {
    const x = column((row) => (row % 6 ? random.normal() : -999));
    const { folder, expectPrediction } = fitted({ x, z, y: z.map((value) => 3 * value) }, ' --missing=-999');
    expectPrediction([{ x: '-999', z: '1' }], folder.run('apply m.json -', 'x,z\n,1\n').columns.predicted[0]);
  });

  it('with categories that look like numbers, alone or among others', () => {
    const size = column((row) => ['10%', '20%', 'all', '01'][row % 4]);
    const { expectPrediction } = fitted({ size, z, y: z.map((value, row) => value + 100 * (row % 4)) });
    expectPrediction([{ size: '20%', z: 0 }], 100);
    expectPrediction([{ size: '01', z: 0 }], 300);
    const others = ['20%', 'all', 'few', 'few'].map((each) => ({ size: each, z: 0 }));
    expect(expectPrediction(others, 100)).toMatch(/"size" .*"few" \(2 rows\)/);
  });

  it('with other spellings of a category', () => {
    const smoker = column((row) => ['yes', 'Yes', 'yes', 'no'][row % 4]);
    const { expectPrediction } = fitted({ smoker, z, y: smoker.map((each) => (each === 'no' ? 100 : 900)) });
    expectPrediction([{ smoker: 'Yes', z: 0 }], 900);
    expectPrediction([{ smoker: 'NO', z: 0 }], 100);
  });

  it('with dates, which cannot become numbers', () => {
    const folder = scratch({ 'a.csv': 'day\n2010-01-01\n2010-01-05\n2010-01-09\n' });
    folder.run('scale a.csv --columns day --model m.json --output b.csv');
    expect(loadModel(folder.read('m.json')).transform({ day: '2010-01-05' }).column(0)[0]).toBeCloseTo(0.5);
    expect(folder.fail('apply m.json -', 'day\n20100105\n')).toMatch(/"day" on line 2 .* holds dates/);
    expect(folder.run('apply m.json b.csv --inverse').columns.day[2]).toBe(Date.UTC(2010, 0, 9));
  });
});

describe('types', () => {
  const barn = column((row) => 1 + (row % 3));
  const y = barn.map((each, row) => [0, 30, 10][each - 1] + z[row]);

  it('are as the user says', () =>
    void fitted({ barn, z, y }, ' --types barn=category').expectPrediction([{ barn: 2, z: 0 }], 30));

  it('are as the file declares', () => {
    const lines = column((row) => `s${row}\t${barn[row]}\t${z[row]}\t${y[row]}`);
    const text = `#SampleID\tbarn\tz\ty\n#q2:types\tcategorical\tnumeric\tnumeric\n${lines.join('\n')}\n`;
    fitted(text).expectPrediction([{ barn: 2, z: 0 }], 30);
  });
});

it('adds marks of a missing value to the usual ones, and can take a usual one for a label', () => {
  const folder = scratch({ 'a.csv': { region: column((row) => ['NA', 'EU', '-999'][row % 3]), z } });
  const groups = (flags) =>
    folder.run(`density a.csv --by region ${flags} --json`).json.curves.map(({ group }) => group);
  expect(groups('--missing=-999')).toEqual(['EU']);
  expect(groups('--missing=-999 --not-missing NA')).toEqual(['EU', 'NA']);
});
