import { showAll } from '../../core/errors.ts';
import type { Field } from '../../schema/field.ts';
import { LABEL_NAME, UNIT_NAME } from '../../schema/headings.ts';
import type { Context } from '../framework/context.ts';

function holdsLabels(field: Field): boolean {
  if (field.tally.fractional) return false;
  if (!/^species$/i.test(field.name)) return LABEL_NAME.test(field.name) || UNIT_NAME.test(field.name);
  // Codes run from 0 or 1 without a gap, and counts of species seldom do.
  const codes = new Set(field.numbers());
  return [...codes].every((code) => !(code > 1) || codes.has(code - 1));
}

/**
 * Those of an ordinary table's numeric columns that distances between rows should be made of: no codes of
 * classes, and none so empty that most rows would be left out for it.
 */
export function measurementsAmong(context: Pick<Context, 'note'>, fields: readonly Field[]): string[] {
  const codes = fields.filter(holdsLabels);
  const measured = codes.length < fields.length ? fields.filter((field) => !codes.includes(field)) : fields;
  const empty = emptiest(measured);
  const tell = (unused: readonly Field[], cause: string) =>
    context.note(
      `Not used, ${cause}: ${showAll(unused.map(({ name }) => name))}. Option columns chooses others.`,
    );
  if (codes.length > 0 && measured !== fields) tell(codes, 'as labels');
  if (empty.size > 0) tell([...empty], 'since their gaps would leave out most rows');
  return measured.filter((field) => !empty.has(field)).map(({ name }) => name);
}

/** The columns that must go, from the emptiest on, to keep half the rows that the fullest column has. */
function emptiest(fields: readonly Field[]): Set<Field> {
  const gappy = fields.filter(({ missingCount }) => missingCount > 0);
  gappy.sort((a, b) => a.missingCount - b.missingCount);
  const lost = new Uint8Array(fields[0].cells.length);
  let left = lost.length;
  const enough = (left - (gappy.length === fields.length ? gappy[0].missingCount : 0)) / 2;
  for (const [k, field] of gappy.entries()) {
    for (const [row, value] of field.numbers().entries()) {
      if (!Number.isNaN(value) || lost[row]) continue;
      lost[row] = 1;
      left--;
    }
    if (left < enough) return new Set(gappy.slice(k));
  }
  return new Set();
}
