/** Why a call was refused. Codes are stable; messages may be reworded. */
export type ErrorCode =
  /** An option is misspelt, or its value is not one that it takes. */
  | 'invalid-option'
  /** The data are of the wrong shape or type, or hold a value that the method cannot take. */
  | 'invalid-data'
  /** A value is missing where the method needs every value. */
  | 'missing-value'
  /** There are too few rows, classes or distinct values for the method. */
  | 'insufficient-data'
  /** The columns are not the ones that the model was fitted on. */
  | 'column-mismatch'
  /** A value lies outside the range that the model accepts. */
  | 'out-of-range'
  /** The job would pass a documented limit. */
  | 'limit-exceeded'
  /** A saved model is damaged, or is not a model. */
  | 'invalid-model'
  /** A file cannot be read as its format, or can be read in more than one way. */
  | 'invalid-file'
  /** A worker thread stopped before its task was done. */
  | 'worker-failed';

/** Where in the data an error lies. */
export interface Place {
  /** Zero-based index of the row. Messages count rows from 1. */
  row?: number;
  /** Name of the column. */
  column?: string;
}

/** The error that every kernelkit function throws. Its message names the cause and the remedy. */
export class KernelkitError extends Error {
  override readonly name = 'KernelkitError';
  readonly code: ErrorCode;
  /** Zero-based index of the row at fault, if one is. */
  readonly row: number | undefined;
  /** Name of the column at fault, if one is. */
  readonly column: string | undefined;

  constructor(code: ErrorCode, message: string, place: Place = {}) {
    super(message);
    this.code = code;
    this.row = place.row;
    this.column = place.column;
  }
}

/** An error about one cell: `Row 3 of column "age" ` followed by the complaint. */
export function cellError(code: ErrorCode, row: number, column: string, complaint: string): KernelkitError {
  return new KernelkitError(code, `Row ${row + 1} of column ${show(column)} ${complaint}`, { row, column });
}

const LONGEST_SHOWN = 60;

/** A value as it should appear in a message: on one line, short, and quoted if it is text. */
export function show(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > LONGEST_SHOWN ? `${value.slice(0, LONGEST_SHOWN)}…` : value);
  }
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value) && !value.some((item) => typeof item === 'object')) return `[${showAll(value)}]`;
  return 'length' in value ? `an array of ${value.length}` : 'an object';
}

/** A number rounded to a few significant digits, for a message or a label. */
export function toDigits(value: number, digits = 3): number {
  return Number(value.toPrecision(digits));
}

/** The first few of some values, for a message. */
export function showAll(values: readonly unknown[], most = 8): string {
  const shown = values.slice(0, most).map(show).join(', ');
  return values.length > most ? `${shown} and ${values.length - most} more` : shown;
}
