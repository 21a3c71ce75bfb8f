import { expect, it } from 'vitest';
import { KernelkitError } from '../core/errors.ts';
import { createRandom } from '../core/random.ts';
import { readSheet, select, writeSheet } from './index.ts';

const random = createRandom(8);
const pick = (items) => items[random.index(items.length)];
const some = (most, make) => Array.from({ length: random.index(most + 1) }, make);

/** A table, and the text of it in a random style. */
function dressedTable() {
  const delimiter = pick([',', ';', '\t', '|']);
  const comma = delimiter !== ',' && pick([true, false]);
  const kinds = ['number', ...some(4, () => pick(['number', 'number', 'text']))];
  random.shuffle(kinds);
  const names = kinds.map((_, j) => `${pick(['mass', 'Größe', 'site name', '温度', 'v'])}${j}`);
  const cellOf = (kind) =>
    kind === 'text' ? pick(['oak', 'red pine', 'é']) : (4 * random.index(9999) - 19_999) / 100;
  const rows = Array.from({ length: 3 + random.index(8) }, () => kinds.map(cellOf));
  const quoted = pick([true, false]);
  const spell = (cell) =>
    typeof cell === 'number' ? String(cell).replace('.', comma ? ',' : '.') : quoted ? `"${cell}"` : cell;
  const blank = () => pick(['', delimiter.repeat(kinds.length - 1)]);
  const headed = random.uniform() < 0.8;
  const titles =
    kinds.length > 1 && headed
      ? some(2, () => pick(['Field survey', '# exported on 3 May 2024', 'Table 1']) + blank())
      : [];
  const body = rows.flatMap((row) => [
    row.map(spell).join(delimiter),
    ...(random.uniform() < 0.1 ? [blank()] : []),
  ]);
  const lines = [
    ...titles,
    ...some(1, blank),
    ...(headed ? [names.map(spell).join(delimiter)] : []),
    ...body,
  ];
  const text = pick(['', '\ufeff']) + lines.join(pick(['\n', '\r\n'])) + pick(['', '\n']);
  // With no header, nothing tells one column with decimal commas from two columns.
  return kinds.length === 1 && comma && !headed
    ? dressedTable()
    : { text, rows, names: headed ? names : kinds.map((_, j) => `x${j + 1}`) };
}

it('finds the header and every value, however a table is dressed', async () => {
  for (let trial = 0; trial < 600; trial++) {
    const { text, names, rows } = dressedTable();
    const sheet = await readSheet(text).catch((error) => expect.fail(`${error.message}\n${text}`));
    expect(sheet.names, text).toEqual(names);
    expect(
      sheet.fields.map((field) => (field.type === 'number' ? [...field.numbers()] : field.labels())),
      text,
    ).toEqual(names.map((_, j) => rows.map((row) => row[j])));
  }
});

it('reads or clearly refuses any damaged text', async () => {
  const pieces = [...',;\t"\n\r #.-e%[]{}:0é', '""', '\n\n', 'NA', '1e999', 'Total', '#q2:'];
  let refused = 0;
  for (let trial = 0; trial < 1500; trial++) {
    let text = pick([
      dressedTable().text,
      dressedTable().text,
      '[{"a":1,"b":[2]},{"a":3}]',
      '{"a":{"0":1},"b":{"0":2}}',
      '',
    ]);
    for (let edits = 1 + random.index(6); edits > 0; edits--) {
      const at = random.index(text.length + 1);
      text = text.slice(0, at) + some(3, () => pick(pieces)).join('') + text.slice(at + pick([0, 1, 5, 40]));
    }
    try {
      const sheet = await readSheet(text);
      await writeSheet(sheet);
      select(sheet, { complete: true, dates: true });
    } catch (error) {
      expect(error, `${error.stack}\n${JSON.stringify(text)}`).toBeInstanceOf(KernelkitError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(100);
  expect(refused).toBeLessThan(1400);
});
