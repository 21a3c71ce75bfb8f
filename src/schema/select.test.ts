import { describe, expect, it } from 'vitest';
import { optionsOf } from '../core/decisions.ts';
import { createRandom } from '../core/random.ts';
import { readSheet } from '../io/index.ts';
import { select } from './select.ts';
import { toSheet } from './sheet.ts';
import { findUnits } from './structure.ts';

const random = createRandom(1);
const column = (make, length = 60) => Array.from({ length }, (_, row) => make(row));
const table = {
  n: column((row) => row + 1),
  mass: column(random.normal),
  length: column(random.normal),
  count: column(() => random.index(40)),
  year: column((row) => 2007 + Math.floor(row / 20)),
  island: column((row) => ['Dream', 'Biscoe'][row % 2]),
  name: column((row) => `bird ${row}`),
  day: column((row) => `2020-${1 + Math.floor(row / 10)}-${1 + (row % 10)}`),
};
const reasons = (chosen) => Object.fromEntries(chosen.unused.map(({ name, reason }) => [name, reason]));
const csv = (columns) =>
  [Object.keys(columns), ...column((row) => Object.values(columns).map((cells) => cells[row]))].join('\n');

describe('the choice of columns', () => {
  it('names each unused column once, with the reason', () => {
    expect(reasons(select(table, { measurements: true }))).toEqual({
      n: 'counts the rows',
      year: 'flag or code',
      island: 'text',
      name: 'text',
      day: 'date',
    });
    expect(reasons(select(table, { text: true, dates: true, counters: true, target: 'mass' }))).toEqual({
      name: 'text that seldom repeats',
    });
  });

  it('takes no clock for a measurement, in whichever order the rows come', () => {
    const { mass, length, count } = table;
    const data = {
      mass,
      length,
      count,
      time: column((row) => ((7 * row) % 60) / 8),
      share: column(random.uniform),
    };
    expect(reasons(select(data, { measurements: true }))).toEqual({ time: 'runs in even steps' });
  });

  it('takes no numbered site for a measurement, in whichever order the rows come', () => {
    const { mass, length, count } = table;
    const unusedOf = (more) => reasons(select({ mass, length, ...more }, { measurements: true }));
    const codes = column((row) => (37 * Math.floor(Math.sqrt(4 * row))) % 101);
    expect(unusedOf({ Site: codes })).toEqual({ Site: 'flag or code' });
    const mixed = column((row) => codes[(7 * row) % 60]);
    const river = mixed.map((code) => ['Ter', 'Ebre', 'Segre'][code % 3]);
    expect(unusedOf({ station_no: mixed, river })).toEqual({ station_no: 'flag or code', river: 'text' });
    const name = mixed.map((code) => `Bridge ${code}`);
    expect(unusedOf({ plot: mixed, name })).toEqual({ plot: 'flag or code', name: 'text' });
    expect(unusedOf({ site: count, river })).toEqual({ river: 'text' });
  });

  it('is the same for a file, its records and its columns', async () => {
    const options = { text: true, dates: true };
    const expected = select(await readSheet(csv(table)), options);
    const asText = column((row) =>
      Object.fromEntries(Object.entries(table).map(([name, cells]) => [name, `${cells[row]}`])),
    );
    for (const data of [table, asText]) {
      const chosen = select(data, options);
      expect(chosen.mixed).toEqual(expected.mixed);
      expect(chosen.schema.map(({ type }) => type)).toEqual(expected.schema.map(({ type }) => type));
    }
  });

  it('is repeated by its decisions', () => {
    for (const options of [{ measurements: true }, { text: true, types: { year: 'category' } }]) {
      const first = select(table, options);
      expect(select(table, { text: options.text, ...optionsOf(first.decisions) }).mixed).toEqual(first.mixed);
    }
  });

  it('does not depend on the name of an ordinary column, or on the order of the rows', () => {
    const names = [
      'index',
      'day_',
      'code',
      'year_',
      'id',
      'subject',
      'class',
      'time',
      'date',
      'zip',
      'patient_id',
    ];
    for (const options of [{}, { measurements: true }, { text: true }]) {
      const expected = select(table, options).data.columns;
      for (const old of ['n', 'mass', 'count', 'year']) {
        for (const name of names) {
          const renamed = Object.entries(table).map(([key, cells]) => [key === old ? name : key, cells]);
          expect(select(Object.fromEntries(renamed), options).data.columns, `${old} as ${name}`).toEqual(
            expected,
          );
        }
      }
      const order = column((row) => row);
      random.shuffle(order);
      const shuffled = Object.entries(table).map(([key, cells]) => [key, order.map((row) => cells[row])]);
      expect(select(Object.fromEntries(shuffled), options).names).toEqual(select(table, options).names);
    }
  });

  it('takes a name for an identifier only where the values bear it out', () => {
    const [scattered, runs] = [column((row) => 9000 + 37 * row), column((row) => 7 * Math.floor(row / 4))];
    const types = (data) => toSheet(data).fields.map(({ type }) => type);
    expect(types({ id: scattered, plot_id: runs, disc_id: table.mass, userId: table.count })).toEqual([
      'identifier',
      'identifier',
      'number',
      'number',
    ]);
    expect(types({ salary: scattered, dose: runs })).toEqual(['number', 'number']);
  });

  it('uses consecutive numbers if there is nothing else, and no column that is set aside', () => {
    expect(select({ x: table.n, y: table.mass }, { target: 'y' }).names).toEqual(['x']);
    const sheet = toSheet({ mass: table.mass, count: table.count });
    const joined = new sheet.constructor([
      sheet.fields[0],
      sheet.fields[1].with({ aside: 'from the metadata' }),
    ]);
    expect(reasons(select(joined))).toEqual({ count: 'from the metadata' });
    expect(select(joined, { columns: ['count'] }).names).toEqual(['count']);
  });

  it('leaves out a column that would cost most rows, and the rows that lack a required value', () => {
    const gappy = { ...table, rare: column((row) => (row % 5 ? null : random.normal())) };
    expect(reasons(select(gappy, { measurements: true })).rare).toBe('too many gaps');
    const chosen = select(gappy, { required: ['rare'], complete: 'roles' });
    expect([chosen.rows.length, chosen.names.at(-1)]).toEqual([12, 'rare']);
  });

  it('takes roles as values, which come back as they went in', () => {
    const target = column((row) => (row ? ['1', '2'][row % 2] : null));
    const chosen = select(table, { target, complete: true });
    expect(chosen.labels()).toEqual(target.slice(1));
    expect(() => select(table, { target: [1, 2], complete: true })).toThrow(/2 values of target for 60 rows/);
    expect(() => select(table, { types: { mass: 'factor' } })).toThrow(/Option types must be/);
  });
});

describe('spellings', () => {
  const labelsOf = (counts) => {
    const kind = Object.entries(counts).flatMap(([label, count]) => Array(count).fill(label));
    const chosen = select({ kind }, { columns: [], target: 'kind' });
    return [[...new Set(chosen.labels())], chosen.notes.length, chosen.warnings.length];
  };

  it('are one word if all but one are rare', () =>
    expect(labelsOf({ male: 30, Male: 2, 'MALE.': 1, female: 9 })).toEqual([['male', 'female'], 1, 0]));

  it('are kept apart if they are about as common, or are short codes', () => {
    expect(labelsOf({ Sod1: 40, SOD1: 35 })).toEqual([['Sod1', 'SOD1'], 0, 1]);
    expect(labelsOf({ AA: 80, Aa: 18, aa: 2 })).toEqual([['AA', 'Aa', 'aa'], 0, 1]);
  });
});

describe('repeated units', () => {
  const who = column((row) => 100 + Math.floor(row / 4));
  const found = (data, options) => findUnits(data, options).map(({ name }) => name);

  it('are found under any name, by a target or a trait that they fix', () => {
    expect(found({ ...table, who, y: who.map((unit) => unit % 2) }, { target: 'y' })).toEqual(['who']);
    expect(found({ ...table, who, weight: who.map(Math.sqrt) })).toEqual(['who']);
  });

  it('are found by a name only where the values bear it out', () => {
    expect(found({ mass: table.mass, subject: who })).toEqual(['subject']);
    expect(found({ mass: table.mass, subject: table.count, patient: column((row) => row % 2) })).toEqual([]);
  });

  it('are not a factor that the target follows', () => {
    const dose = column((row) => row % 6);
    expect(found({ dose, y: dose.map(Math.exp) }, { target: 'y' })).toEqual([]);
  });
});

it('leaves out the column that a target given as values was taken from', () => {
  const data = { x: column(random.normal), y: column(random.normal), kind: column((row) => 'ab'[row % 2]) };
  expect(select(data, { target: data.y, text: true }).unused).toEqual([
    { name: 'y', reason: 'the target itself' },
  ]);
  expect(select(data, { target: data.kind, text: true }).names).toEqual(['x', 'y']);
  expect(select(data, { target: data.y.with(59, 0) }).names).toEqual(['x', 'y']);
});
