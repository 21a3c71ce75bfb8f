// What each file is for, judged by its contents. The page shows the roles, and they can be changed.
import { LINEAGE_HEADING } from '../../src/composition/grouping.ts';
import { bestKey, identifiersIn } from '../../src/composition/identifiers.ts';
import { readBatches } from '../../src/io/read.ts';
import type { Sheet } from '../../src/schema/sheet.ts';
import type { FileRole, FileRoles } from '../call.ts';
import { FileCache } from './file-cache.ts';

/** Files that are opened together: the table is the one with the most numbers, and the others are about it. */
export async function rolesAmong(files: readonly File[]): Promise<FileRoles> {
  const sheets = await Promise.all(files.map(firstRows));
  const order = [...files.keys()].sort((i, j) => numbersIn(sheets[j]) - numbersIn(sheets[i]));
  const [table, ...others] = order;
  const roles = others.map((j) => [roleBeside(sheets[table], sheets[j]) ?? 'metadata', files[j].name]);
  return { ...Object.fromEntries(roles.toReversed()), table: files[table].name };
}

/** The role of a further file, if it is about the table or its features. Otherwise it is a table of its own. */
export async function roleOf(file: File, table: File): Promise<FileRole | undefined> {
  return roleBeside(await firstRows(table), await firstRows(file));
}

function roleBeside(table: Sheet | undefined, other: Sheet | undefined): FileRole | undefined {
  if (!table || !other || numbersIn(other) > numbersIn(table)) return undefined;
  const shared = other.names.filter((name) => table.find(name));
  if (2 * shared.length > other.names.length) return undefined;
  const ids = identifiersIn(other.fields[0]);
  const across = new Set(table.names);
  // Rows that are numbered in both files match by chance.
  const keys = table.fields.filter((field) => field.tally.numbers === 0 || shared.includes(field.name));
  const matches = Math.max(ids.filter((id) => across.has(id)).length, bestKey(keys, ids).matches);
  if (2 * matches < Math.min(ids.length, table.rowCount, table.names.length) || matches === 0)
    return undefined;
  return other.names.some((name) => LINEAGE_HEADING.test(name)) ? 'taxonomy' : 'metadata';
}

const numbersIn = (sheet: Sheet | undefined) =>
  sheet?.fields.reduce((sum, { tally }) => sum + tally.numbers, 0) ?? 0;

/** A file that cannot be read has none. Data says why, once it has a role. */
async function firstRows(file: File): Promise<Sheet | undefined> {
  const batches = readBatches(new FileCache([file]).source(file.name), { name: file.name });
  return batches.next().then(
    ({ value }) => value,
    () => undefined,
  );
}
