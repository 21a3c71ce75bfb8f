import { type Data, toColumns } from '../core/columns.ts';
import { KernelkitError, show } from '../core/errors.ts';
import { matchTable } from '../core/input.ts';
import { numberedNames, type Table } from '../core/table.ts';
import { membersOf } from '../numeric/groups.ts';
import { mergeMoments, NO_MOMENTS } from '../numeric/moments.ts';
import { sumOf } from '../numeric/vectors.ts';
import { TERMS } from '../scaling/curves/polynomials.ts';
import { EMPTY_SKETCH, mergeSketches, type Sketch } from '../scaling/summary/sketch.ts';
import { KdiSummary } from '../scaling/summary/summary.ts';

const MOMENTS = ['m0', ...numberedNames('m', TERMS - 1)];

/** The numeric columns of the result of `summarySql`. */
export const RESULT_COLUMNS = ['place', 'places', 'total', 'width', 'cell', 'low', 'high', ...MOMENTS];

/**
 * The summary that the rows of a {@link summarySql} query describe, in any order and any form of data.
 * Rows that are not all there, as when a client cuts a result short, are refused.
 *
 * @example summaryFromRows(reader.getRowObjects()).fit()
 */
export function summaryFromRows(rows: Data): KdiSummary {
  if (toColumns(rows).columns[0]?.length === 0) {
    throw new KernelkitError('insufficient-data', 'The summary query gave no rows, so its table is empty.');
  }
  const [labels] = toColumns(rows, { names: ['name'], named: true }).columns;
  const table = matchTable(rows, { names: RESULT_COLUMNS, named: true });
  const places = table.column('place');
  const ordered = membersOf(places).sort(([a], [b]) => places[a] - places[b]);
  if (ordered.length !== table.column('places')[0]) throw incomplete('some columns have no rows');
  const names = ordered.map(([row]) => String(labels[row]));
  return new KdiSummary({
    columns: { names, named: true },
    rowCount: table.column('total')[0],
    sketches: ordered.map((own, j) => sketchOf(table.take(own), names[j])),
  });
}

function sketchOf(rows: Table, column: string): Sketch {
  const counted = sumOf(rows.column('m0'));
  const [total] = rows.column('total');
  if (counted !== total) throw incomplete(`those of ${show(column)} count ${counted} of ${total} values`);
  // One row counts the missing values.
  const cells = rows.toRecords().filter(({ low, cell }) => !Number.isNaN(low) || !Number.isNaN(cell));
  if (cells.some(({ low, high }) => !Number.isFinite(high - low))) {
    const message = `Column ${show(column)} has an infinite value. Remove it or set it to NULL.`;
    throw new KernelkitError('invalid-data', message, { column });
  }
  if (cells.length === 0) return EMPTY_SKETCH;
  const [{ width }] = cells;
  const sound = (row: Record<string, number>) =>
    Math.floor(row.low / width) === row.cell && Object.values(row).every(Number.isFinite);
  if (width !== 2 ** Math.round(Math.log2(width)) || !cells.every(sound)) {
    throw incomplete(`the numbers for ${show(column)} have been rounded or changed`);
  }
  const moments = cells.map(momentsOfCell).reduce(mergeMoments, NO_MOMENTS);
  const field = (name: string) => Float64Array.from(cells, (row) => row[name]);
  const content = cells.every(({ low, high }) => low === high)
    ? { values: field('low'), weights: field('m0') }
    : {
        width,
        keys: field('cell'),
        moments: Float64Array.from(cells.flatMap((row) => MOMENTS.map((name) => row[name]))),
      };
  return mergeSketches(EMPTY_SKETCH, { moments, content });
}

function momentsOfCell({ width, cell, low, high, m0, m1, m2 }: Record<string, number>) {
  const spread = low < high ? width : 0;
  return {
    count: m0,
    min: low,
    max: high,
    meanAboveMin: spread && cell * width - low + (0.5 + m1 / m0) * width,
    rootSquares: spread * Math.sqrt(Math.max(0, m2 - (m1 * m1) / m0)),
  };
}

function incomplete(cause: string): KernelkitError {
  return new KernelkitError(
    'invalid-data',
    `These are not the whole result of a summary query: ${cause}. Export every row, at full precision.`,
  );
}
