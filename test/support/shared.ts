import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Papa from 'papaparse';

/** The path of a file in the folder of real data and reference values, which is not in the repository. */
export function sharedPath(name) {
  return join(resolve(process.env.KERNELKIT_SHARED ?? '../shared'), name);
}

/** CSV text as an object of columns, with `null` for the missing. Independent of kernelkit's own reader. */
export function parseColumns(text) {
  const { data, meta } = Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true });
  return Object.fromEntries(
    meta.fields.map((name) => [name, data.map((row) => (row[name] === 'NA' ? null : row[name]))]),
  );
}

export function readShared(name) {
  return parseColumns(readFileSync(sharedPath(name), 'utf8'));
}
