import type { ColumnType } from '../core/schema.ts';
import type { Cell, Cells } from './cells.ts';

export const TIME_UNITS = ['s', 'ms', 'us', 'ns'] as const;

/** Ticks since 1970, and whether they are instants or readings of a local clock. */
export type Clock = `${(typeof TIME_UNITS)[number]} ${'utc' | 'local'}`;

/** A column's type in a format that states one. A `'date'` counts days since 1970, and `'json'` is text that JSON holds without quotes. */
export type Storage =
  'float64' | 'float32' | 'int32' | 'int64' | 'uint64' | 'boolean' | 'string' | 'json' | 'date' | Clock;

export const isClock = (storage: Storage | undefined): storage is Clock => storage?.includes(' ') === true;

/** A clock's unit, as an index into {@link TIME_UNITS}, and its zone. */
export function readClock(clock: Clock): { unit: number; utc: boolean } {
  const [unit, zone] = clock.split(' ');
  return { unit: (TIME_UNITS as readonly string[]).indexOf(unit), utc: zone === 'utc' };
}

/** Some rows of a column as a file stores them. A writer of the same format copies them without reading them. */
export interface Stored {
  format: 'parquet' | 'arrow' | 'json';
  rowCount: number;
  byteLength: number;
  /** Equal for columns of exactly the same type. */
  signature: string;
  /** Whether values from elsewhere can be written in this type too. */
  writable?: boolean;
  /** Decodes the cells, where that cannot wait until they are asked for. */
  load?(): Promise<void>;
  /** The same cells with bytes of their own, where they share them with other columns. */
  alone?(): Cells;
}

/** What a column's physical values stand for. */
export interface StoredType extends Pick<Stored, 'writable'> {
  /** The nearest type that every format has. */
  storage?: Storage;
  declared?: ColumnType;
  /** The cell of a value that is not its own. */
  show?(value: unknown): Cell;
  /** The days or ticks of a time that is stored otherwise. */
  ticks?(value: unknown): number | bigint;
}
