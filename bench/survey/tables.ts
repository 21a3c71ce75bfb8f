import { createRandom } from '../../src/core/random.ts';
import { Table } from '../../src/index.ts';

type Random = ReturnType<typeof createRandom>;

interface Kind {
  /** Spoils a value of an ordinary table: normal noise around the centre of the row's class. */
  cell?(value: number, random: Random, row: number): number;
  columns?: number;
  classes?: number;
  sorted?: boolean;
  /** The share of the usual rows that it has. */
  share?: number;
}

export const KINDS: Record<string, Kind> = {
  ordinary: {},
  'heavy tails': { cell: (value, { normal }) => value + normal() / normal() },
  'mostly zeros': { cell: (value, { uniform }) => (uniform() < 0.85 ? 0 : value) },
  'heavy ties': { cell: (value) => Math.round(value / 2) },
  'sorted rows': { sorted: true },
  'a far outlier': { cell: (value, _, row) => (row === 3 ? 1e9 : value) },
  wide: { columns: 400, share: 1 / 50 },
  'many classes': { classes: 40 },
};

const SITES = ['north', 'east', 'south', 'west', 'coast', 'hills'];

/** A seeded table, with all that a method may want beside it. */
export function makeData(kind: string, usualRows: number, usualColumns = 8) {
  const { cell = (value: number) => value, classes = 3, sorted, share = 1 } = KINDS[kind];
  const width = usualColumns > 2 ? (KINDS[kind].columns ?? usualColumns) : usualColumns;
  const length = width === usualColumns ? usualRows : Math.max(200, usualRows * share);
  const random = createRandom(2027);
  const labels = Array.from({ length }, (_, row) =>
    row < 5 * classes ? row % classes : random.index(classes),
  );
  if (sorted) labels.sort();
  const columns = Array.from({ length: width }, () => {
    const centres = Array.from({ length: classes }, () => 2.5 * random.normal());
    const column = new Float64Array(length);
    for (let row = 0; row < length; row++)
      column[row] = cell(centres[labels[row]] + random.normal(), random, row);
    return column;
  });
  if (sorted) columns[0].sort();
  const x = columns[0];
  const y = x.map((value, row) => Math.sin(value) + Math.tanh(columns[width - 1][row]) + random.normal() / 3);
  const parts = new Table(columns.map((column, j) => column.map((value) => Math.abs(value) + (j ? 0 : 1))));
  const table = new Table(columns);
  return { table, x, y, labels, parts, mixed: mixedOf(table, labels, random) };
}

/** The table as an analysis meets it: with a column of text, and gaps in one of numbers. */
function mixedOf({ names, columns }: Table, labels: number[], random: Random) {
  const withGaps = (column: Float64Array) => column.map((value) => (random.index(30) ? value : Number.NaN));
  return {
    ...Object.fromEntries(columns.map((column, j) => [names[j], j === 2 ? withGaps(column) : column])),
    site: labels.map((label) => SITES[(label + random.index(4)) % SITES.length]),
  };
}

export type SurveyData = ReturnType<typeof makeData>;
