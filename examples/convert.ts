// Lists what each column of a table holds, and saves it in another format: npx tsx examples/convert.ts [FILE [OUTPUT]]
import { readFileSheet, writeFileSheet } from 'kernelkit/io';

const [path = 'node_modules/vega-datasets/data/penguins.json', output] = process.argv.slice(2);
const sheet = await readFileSheet(path);

console.log([`${sheet.rowCount} rows.`, ...sheet.notes].join(' '));
console.table(sheet.fields.map(({ name, type, missingCount }) => ({ name, type, missing: missingCount })));
if (output) await writeFileSheet(output, sheet);
