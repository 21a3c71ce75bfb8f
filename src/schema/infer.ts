// A column's type and reading, from what its cells show.
import { FEW_VALUES, hasFewValues } from '../core/labels.ts';
import type { DecimalMark } from '../core/numerals.ts';
import { cellText } from '../core/read-cells.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { type ColumnType, frozen, NUMBER, type Reading } from '../core/schema.ts';
import { centuryOf } from './dates.ts';
import type { Field, FieldType } from './field.ts';
import type { Spellings } from './respell.ts';
import { MARKS, type Spelling } from './spelling.ts';
import { isSequence, type Tally } from './survey.ts';

/** All that a column's type depends on, besides its declaration. */
export interface Evidence {
  tally: Tally;
  /** Whether numbers and words together make a few values, as 1, 2, 3 and "more" do. */
  graded: boolean;
  /** Whether its name suggests an identifier, and its values bear that out. */
  identifies: boolean;
  /** Whether it only counts the rows. */
  counts: boolean;
  /** For a column that is read in batches, the respellings among all its labels. */
  spellings?: Spellings;
}

const IDENTIFIER_NAME =
  /^(?:|#|(?:no|nr)\.|s\.?no\.?|zip|fips|(?:zip|post|bar)[ ._-]?code|#?(?:sample|subject|patient|feature|otu|row|user)?id|[ug]uid|row[ ._]?names?|unnamed: 0|id[ ._-].*|.*[ ._-]id)$/i;

/** Whether a heading suggests an identifier. Row names have an empty one. */
export const namesIdentifier = (heading: string) =>
  IDENTIFIER_NAME.test(heading) || /[a-z]I[Dd]$/.test(heading);

/** Up to this share of a column's cells may be mistakes: repeats of an identifier, or words among numbers. */
const STRAY_SHARE = 0.1;

export function evidenceOf(field: Field, tally: Tally): Evidence {
  const numbers = tally.numbers + tally.unclear;
  const worded = tally.texts > STRAY_SHARE * numbers || tally.gaps.some((mark) => /^none$/i.test(mark));
  const graded = numbers > 0 && worded && hasFewValues(field.typedTexts());
  const asked = namesIdentifier(field.heading) && !tally.fractional && tally.min >= 0 && tally.dates === 0;
  return withTally(
    { graded, identifies: asked && numbers + tally.texts > 0 && identifies(field, tally) },
    tally,
  );
}

/** Whether values seldom repeat is judged on this many rows, which puts their share within about 1%. */
const ROWS_COMPARED = 4096;

function identifies({ cells }: Field, tally: Tally): boolean {
  if (countsRows(tally)) return true;
  const sample = Array.from(
    sampleRows(cells.length, ROWS_COMPARED),
    (row) => cellText(cells.at(row)) || null,
  );
  const { present, distinct } = repeatsOf(sample);
  return (
    distinct >= (1 - STRAY_SHARE) * present ||
    (tally.texts === 0 && repeatsOf(cells.survey().numbers).regular)
  );
}

/** The evidence of some of a column's cells, with the tally of them all. */
export function withTally(
  { graded, identifies }: Pick<Evidence, 'graded' | 'identifies'>,
  tally: Tally,
): Evidence {
  return { tally, graded, identifies, counts: countsRows(tally) };
}

/** So few as to be categories, consecutive values can be chance. */
const countsRows = (tally: Tally) => tally.max - tally.min >= FEW_VALUES && isSequence(tally);

/** With fewer values, a column is more likely a factor than a list of subjects or sites. */
export const LEAST_UNITS = 5;

/** How a column's values repeat. They are `regular`, as a design's units are, in one run each or equally often. */
export function repeatsOf(values: ArrayLike<unknown>): {
  present: number;
  distinct: number;
  regular: boolean;
} {
  const counts = new Map<unknown, number>();
  let [present, runs] = [0, 0];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value === null || Number.isNaN(value)) continue;
    counts.set(value, (counts.get(value) ?? 0) + 1);
    present++;
    if (value !== values[row - 1]) runs++;
  }
  const regular = counts.size >= LEAST_UNITS && (runs === counts.size || new Set(counts.values()).size === 1);
  return { present, distinct: counts.size, regular };
}

export function inferType({ evidence, storage, cells }: Field): FieldType {
  const { dates, texts, codes, fractional, shownMarks, likelyMarks, unclear } = evidence.tally;
  const numbers = evidence.tally.numbers + unclear;
  if (evidence.identifies) return 'identifier';
  if (numbers + dates + texts === 0) return evidence.tally.gaps.length > 1 ? 'category' : 'empty';
  if (numbers < dates + texts) return dates >= texts ? 'date' : 'category';
  const lists = shownMarks === MARKS.pair && !(likelyMarks & MARKS.comma) && !cells.spelling.decimal;
  if (evidence.graded || lists || storage === 'string') return 'category';
  if (codes > 0 && !fractional) return texts > 0 ? 'category' : 'identifier';
  return evidence.counts ? 'identifier' : 'number';
}

/** Most columns have one of these readings, which a wide table then holds only once. */
const PLAIN_NUMBERS = {
  none: NUMBER,
  point: frozen({ type: 'number', decimal: 'point' }),
  comma: frozen({ type: 'number', decimal: 'comma' }),
  either: frozen({ type: 'number', decimal: 'either' }),
};

/** How the cells of a column of this type are read. What the user has said comes first. */
export function inferReading(type: ColumnType, tally: () => Tally, spelling: Spelling): Reading {
  const { missing, notMissing } = spelling;
  if (type === 'number') {
    const decimal = spelling.decimal ?? decimalOf(tally());
    const { unit } = tally();
    return missing || notMissing || unit
      ? defined({ type, missing, notMissing, decimal, unit })
      : PLAIN_NUMBERS[decimal ?? 'none'];
  }
  const reading = { type, missing, notMissing };
  if (type !== 'date') return defined(reading);
  const { dayFirst, shortYears, numbers, dates } = tally();
  const shown = dayFirst ? (dayFirst > 0 ? 'dmy' : 'mdy') : undefined;
  const dateOrder = numbers > dates ? 'ymd' : (spelling.dateOrder ?? shown);
  return defined({
    ...reading,
    dateOrder,
    firstYear: shortYears ? centuryOf(shortYears).firstYear : undefined,
  });
}

/** The mark that the column's own cells show, or else that of its files. */
function decimalOf({ shownMarks, likelyMarks }: Tally): DecimalMark | undefined {
  const own = (shownMarks & MARKS.point) | (shownMarks > MARKS.point ? MARKS.comma : 0);
  // Where cells show both, the odd ones are refused.
  if (own === MARKS.either) return likelyMarks === MARKS.comma ? 'comma' : 'point';
  return ([undefined, 'point', 'comma', 'either'] as const)[own || likelyMarks];
}

/** An object without its undefined fields. */
export function defined<Fields extends object>(fields: Fields): Fields {
  const kept = {} as Fields;
  for (const key in fields) if (fields[key] !== undefined) kept[key] = fields[key];
  return kept;
}
