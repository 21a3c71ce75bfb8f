import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Sheet } from '../schema/sheet.ts';
import { compactCells } from './compact.ts';
import { readSheet, writeSheet } from './index.ts';

it.each([
  'id;k;q;x\n001;"a;b\nc";"""x";1,50\n2;;é;NA\n3;NA;"";2\n',
  '[{"k":"a","n":1,"t":true},{"k":null,"n":null,"t":false},{"k":"","n":2.5,"t":null}]',
  readFileSync('test/fixtures/tables/types.parquet'),
  readFileSync('test/fixtures/tables/types.arrows'),
])('compact cells are written as the others would be: %#', async (contents) => {
  const sheet = await readSheet(contents);
  const compact = new Sheet(
    sheet.fields.map((field) => field.with({ cells: compactCells(field, true).cells })),
    sheet,
  );
  for (const format of ['csv', 'json', 'parquet'])
    expect(await writeSheet(compact, format)).toEqual(await writeSheet(sheet, format));
});
