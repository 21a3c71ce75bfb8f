import * as v from 'valibot';
import { requireRows } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { specOf, toTable } from '../core/input.ts';
import { inPieces, type Plan, type Task } from '../core/plan.ts';
import { Table } from '../core/table.ts';
import { fitKdi } from './kdi.ts';
import { type KdiModel, savedKdi } from './kdi-model.ts';
import { type KdiOptions, resolveKdiOptions } from './options.ts';

interface Piece {
  name: string;
  values: Float64Array;
  alpha: number;
}

/** Fits one column's transform, and gives its saved state. */
export const columnTask: Task<KdiOptions, Piece, ReturnType<KdiModel['toState']>> = {
  name: 'fitting columns',
  prepare:
    (options) =>
    ({ name, values, alpha }) =>
      fitKdi(new Table([values], [name]), { ...options, alpha }).toState(),
};

/** `fitKdi`, a column at a time. */
export function* planKdi(data: Data, options: KdiOptions = {}): Plan<KdiModel> {
  const table = toTable(data);
  const { alphas, ...settings } = resolveKdiOptions(options, table.names);
  requireRows(table);
  const pieces = table.columns.map((values, j) => ({ name: table.names[j], values, alpha: alphas[j] }));
  const parts = yield* inPieces(columnTask, settings, pieces);
  const joined = (key: 'bandwidths' | 'warnings' | 'shapes') =>
    parts.flatMap((part): readonly unknown[] => part[key]);
  return v.parse(savedKdi, {
    ...parts[0],
    columns: specOf(table),
    bandwidths: joined('bandwidths'),
    warnings: joined('warnings'),
    shapes: joined('shapes'),
  });
}
