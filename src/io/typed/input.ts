import { show } from '../../core/errors.ts';
import { Field } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';
import { isClock, type Stored, type StoredType } from '../../schema/storage.ts';
import { requireLines, requireWidth, toNames } from '../bounds/header.ts';
import { badFile, damaged, LIMITS, overLimit } from '../limits.ts';
import { type ReadSettings, spellingOf } from '../options.ts';
import { type Page, storedCells } from './cells.ts';
import { indexColumns } from './metadata.ts';

/** A column of a format that states its names and types. */
export interface TypedColumn {
  heading: string;
  type: StoredType;
  length: number;
  /** Decodes its values. */
  page(): Page;
  stored?: Stored;
}

/** Columns as a batch that follows so many rows of its file. */
export function typedBatch(
  columns: readonly TypedColumn[],
  settings: ReadSettings,
  {
    format,
    before = 0,
    metadata,
  }: { format: string; before?: number; metadata?: ReadonlyMap<string, string> },
): Sheet {
  const { name: source } = settings;
  requireWidth(columns.length, source);
  requireLines(settings);
  requireCells(columns[0].length * columns.length, source);
  const names = toNames(
    columns.map(({ heading }) => heading),
    source,
  );
  const odd = columns.findIndex(({ length }) => length !== columns[0].length);
  if (odd >= 0) {
    throw badFile(
      `${source} is not a table: ${show(names[0])} has a length of ${columns[0].length}, and ${show(names[odd])} of ${columns[odd].length}.`,
    );
  }
  const spelling = spellingOf(settings, 'point');
  const index = indexColumns(metadata);
  const place = (row: number) => `row ${before + row + 1} of ${source}`;
  const complain = (error: unknown) => damaged(error, source, format);
  const fields = columns.map((column, j) => {
    const { heading, type } = column;
    const { storage } = type;
    const dated = storage === 'date' || isClock(storage);
    const declared = dated
      ? 'date'
      : index.has(heading) && type.declared !== 'other'
        ? 'identifier'
        : type.declared;
    const cells = storedCells(column, spelling, complain);
    return new Field({ name: names[j], heading, storage, declared, cells, place });
  });
  return new Sheet(fields, { source, metadata });
}

export function requireCells(count: number, source: string): void {
  if (!(count >= 0 && count <= LIMITS.cells))
    throw overLimit(
      `A group of rows of ${source} has too many cells`,
      LIMITS.cells,
      'Save it in smaller groups.',
    );
}
