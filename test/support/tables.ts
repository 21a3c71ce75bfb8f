import { strToU8, zipSync } from 'fflate';
import { expect } from 'vitest';
import { KernelkitError } from '../../src/index.ts';
import { writeSheet } from '../../src/io/index.ts';

/** A sheet as CSV text. */
export async function csvOf(sheet) {
  return new TextDecoder().decode(await writeSheet(sheet));
}

/** Expects a promise to fail with a `KernelkitError` whose message matches. */
export async function expectRejection(promise, message) {
  const error = await promise.then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error, String(error)).toBeInstanceOf(KernelkitError);
  expect(error.message).toMatch(message);
}

/** The least that makes an xlsx workbook, from rows of numbers and text under each sheet's name. */
export function workbook(sheets) {
  const schemas = 'http://schemas.openxmlformats.org';
  const relations = `${schemas}/officeDocument/2006/relationships`;
  const cell = (value, j, i) => {
    const place = `r="${String.fromCharCode(65 + j)}${i + 1}"`;
    if (typeof value === 'number') return `<c ${place}><v>${value}</v></c>`;
    return value === null ? '' : `<c ${place} t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const each = (make) =>
    Object.keys(sheets)
      .map((name, k) => make(name, k + 1))
      .join('');
  const files = {
    'xl/workbook.xml': `<workbook xmlns:r="${relations}"><sheets>${each((name, k) => `<sheet name="${name}" sheetId="${k}" r:id="r${k}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, k) => `<Relationship Id="r${k}" Type="${relations}/worksheet" Target="worksheets/sheet${k}.xml"/>`)}</Relationships>`,
  };
  for (const [k, rows] of Object.values(sheets).entries()) {
    const body = rows.map(
      (row, i) => `<row r="${i + 1}">${row.map((value, j) => cell(value, j, i)).join('')}</row>`,
    );
    files[`xl/worksheets/sheet${k + 1}.xml`] =
      `<worksheet><sheetData>${body.join('')}</sheetData></worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}
