import * as v from 'valibot';
import { KernelkitError, show } from '../../core/errors.ts';
import { savedText } from '../../core/model.ts';
import { described, flag, type Settings, whole } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import { defineStage } from './stage.ts';

export interface OneHotOptions {
  /** Numeric columns that hold category codes. Text columns are always taken as categories. */
  columns?: readonly string[];
  /** A column's most frequent categories, up to this many, get a column each. Default 100. */
  maxCategories?: number;
  /** Whether missing cells count as a category. Default false. */
  indicators?: boolean;
}

export const oneHotOptions = {
  columns: v.optional(described(savedText, 'an array of column names'), []),
  maxCategories: v.optional(whole(1), 100),
  indicators: v.optional(flag, false),
};

/** Columns of categories, by name. */
export type Categories = ReadonlyMap<string, ArrayLike<unknown>>;

export const encoder = defineStage(
  'one-hot',
  { columns: v.array(v.object({ name: v.string(), categories: v.array(v.nullable(v.string())) })) },
  () => 0,
  ({ columns }) => {
    const names = columns.flatMap(({ name, categories }) =>
      categories.map((each) => (each === null ? missingName(name) : `${name}=${each}`)),
    );
    const indices = columns.map(({ categories }) => new Map(categories.map((each, k) => [each, k])));
    return {
      warnings: [],
      /** Appends the indicators. An unknown category has 0 in all of its column's. Missing cells are the category `null`. */
      encode(numbers: Table, text: Categories): Table {
        requireRoom(names.length, text.get(columns[0]?.name)?.length ?? 0);
        const indicators = columns.flatMap(({ name, categories }, j) => {
          const cells = text.get(name) ?? [];
          const own = categories.map(() => new Float64Array(cells.length));
          for (let row = 0; row < cells.length; row++) {
            const index = indices[j].get(isMissing(cells[row]) ? null : String(cells[row]));
            if (index !== undefined) own[index][row] = 1;
          }
          return own;
        });
        return new Table([...numbers.columns, ...indicators], [...numbers.names, ...names]);
      },
    };
  },
);

/** Indicators take eight bytes each, so these take 2 GB. */
const MOST_INDICATORS = 250_000_000;

function requireRoom(width: number, rowCount: number): void {
  if (width * rowCount <= MOST_INDICATORS) return;
  throw new KernelkitError(
    'limit-exceeded',
    `One-hot coding would make ${width} columns of ${rowCount} rows, and the limit is ${MOST_INDICATORS} cells. Leave out columns with many categories.`,
  );
}

export type Encoder = ReturnType<typeof encoder.create>;

export function fitEncoder(
  text: Categories,
  { maxCategories, indicators }: Settings<typeof oneHotOptions>,
): Encoder {
  const warnings: string[] = [];
  const columns = [...text].map(([name, cells]) => {
    const { categories, count } = commonest(cells, maxCategories);
    if (count > maxCategories) {
      warnings.push(
        `Column ${show(name)} has ${count} categories; only the ${maxCategories} most frequent are used. Leave it out if it is an identifier.`,
      );
    }
    const hasGaps = indicators && Array.prototype.some.call(cells, isMissing);
    return { name, categories: hasGaps ? [...categories, null] : categories };
  });
  return encoder.create({ columns }, warnings);
}

/** The `most` frequent categories, in sorted order, and the count of them all. */
export function commonest(cells: ArrayLike<unknown>, most: number) {
  const counts = new Map<string, number>();
  for (let row = 0; row < cells.length; row++) {
    if (!isMissing(cells[row])) counts.set(String(cells[row]), (counts.get(String(cells[row])) ?? 0) + 1);
  }
  const ranked = [...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).slice(0, most);
  return { categories: ranked.map(([category]) => category).sort(), count: counts.size };
}

/** The name of the indicator of a column's gaps. */
export const missingName = (column: string) => `${column} is missing`;

export function isMissing(cell: unknown): boolean {
  return cell === null || cell === undefined || Number.isNaN(cell);
}
