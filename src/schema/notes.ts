// What the user is told of how the columns in use were read.
import { showAll } from '../core/errors.ts';
import { centuryOf } from './dates.ts';
import type { Field } from './field.ts';
import { namesIdentifier } from './infer.ts';

/** Nines such as −999 and −9999.9 are the customary marks of a gap. */
const NINES = /^-999+(?:\.9+)?$/;

/** What may be said of a column that is read as numbers or dates, with `@` for its name. */
function remarksOn(field: Field): (string | false)[] {
  const { tally, heading, declared, reading, type } = field;
  const { gaps, min, max, fractional, shownMarks, unclear } = tally;
  const { shortYears } = field.settled?.tally ?? field.cells.survey().tally;
  const years = shortYears > 0n && centuryOf(shortYears);
  const inferred = type === 'number' && !declared && !fractional;
  const borrowed =
    reading.decimal && !field.cells.spelling.decimal && !shownMarks && !tally.unit && unclear > 0;
  return [
    gaps.length > 0 &&
      `Took ${showAll(gaps)} as missing in @. If that is a category, say so in option types.`,
    NINES.test(`${min}`) && `Took ${min} as a value in @. If it marks a gap, name it in option missing.`,
    !!borrowed && `Took the file's decimal mark, a ${reading.decimal}, for @. Option decimal sets another.`,
    years &&
      `Took the two-digit years in @ for ${years.from} to ${years.to}. Write them in full if they are not.`,
    inferred &&
      min >= 19_000_101 &&
      max <= 21_001_231 &&
      'Took @ as plain numbers. If they are dates, say so in option types.',
    inferred &&
      namesIdentifier(heading) &&
      'Took @ as numbers, since the values are not like identifiers. Option types can say otherwise.',
  ];
}

/** The usual marks of a missing value among a column's labels could be labels themselves. */
function remarksOnLabels(field: Field): (string | false)[] {
  const marks = new Set<string>();
  for (const [row, text] of field.texts().entries()) {
    const cell = text === null && field.cell(row);
    if (typeof cell === 'string' && cell.trim() && !field.cells.spelling.missing?.includes(cell.trim()))
      marks.add(cell.trim());
  }
  if (field.type === 'number' || marks.size === 0) return [];
  return [`Took ${showAll([...marks])} as missing in @. If it is a label, name it in option notMissing.`];
}

/** Sentences about the cells of these columns that could have been read otherwise. */
export function readingNotes(numeric: readonly Field[], labelled: readonly Field[] = []): string[] {
  const columns = new Map<string, string[]>();
  const add = (field: Field, remarks: (string | false)[]) => {
    for (const remark of remarks)
      if (remark) columns.get(remark)?.push(field.name) ?? columns.set(remark, [field.name]);
  };
  for (const field of numeric) add(field, remarksOn(field));
  for (const field of labelled) add(field, remarksOnLabels(field));
  return Array.from(columns, ([remark, names]) => remark.replace('@', () => showAll([...new Set(names)])));
}

/** A sentence that names the columns that are not used, by their reasons, unless the user left them all out. */
export function unusedNote(unused: readonly { name: string; reason: string }[]): string | undefined {
  const groups = new Map<string, string[]>();
  for (const { name, reason } of unused)
    if (reason !== 'excluded') groups.get(reason)?.push(name) ?? groups.set(reason, [name]);
  const listed = Array.from(groups, ([reason, names]) => `${showAll(names, 20)} (${reason})`).join('; ');
  return listed ? `Not used: ${listed}. To change that, pass option columns or option types.` : undefined;
}
