import * as v from 'valibot';
import { specOf } from './input.ts';
import { COLUMN_TYPES, frozen } from './schema.ts';

/** What every fitted model has. Models are frozen, and never keep the caller's arrays. */
export interface Model {
  /** Names the type of model, here and in saved files. */
  readonly kind: string;
  /** Sentences about anything in the data or the fit that deserves a look. */
  readonly warnings: readonly string[];
  /**
   * The plain data, typed arrays and nested models that the model is rebuilt from.
   * @internal
   */
  toState(): object;
}

/** Rebuilds one kind of model from untrusted saved state. `load` rebuilds a nested model. */
export type Loader<M extends Model = Model> = (state: unknown, load: (nested: unknown) => Model) => M;

/**
 * A loader that checks the state against a schema first. The schema must also check that lengths and
 * indices agree with each other, so that a damaged file is refused and never gives a wrong answer.
 */
export function defineLoader<Schema extends v.GenericSchema, M extends Model>(
  schema: Schema,
  restore: (state: v.InferOutput<Schema>, load: (nested: unknown) => Model) => M,
): Loader<M> {
  return (state, load) => restore(v.parse(schema, state, { abortEarly: true }), load);
}

/** JSON cannot hold these numbers, so they are saved as text. */
const SPELT_OUT = ['NaN', 'Infinity', '-Infinity', '-0'];

/** A number in the form that JSON keeps exactly. */
export function toSavedNumber(value: number): number | string {
  if (Object.is(value, -0)) return '-0';
  return Number.isFinite(value) ? value : String(value);
}

const isSavedNumber = (value: unknown) => typeof value === 'number' || SPELT_OUT.includes(value as string);

/** An array from a file whose items all pass a test, or the same as a typed array from another thread. */
function savedArray(test: (item: unknown) => boolean, expected: string) {
  return v.custom<number[]>(
    (value) => (Array.isArray(value) || ArrayBuffer.isView(value)) && (value as unknown[]).every(test),
    `Expected an array of ${expected}`,
  );
}

/** Any number, infinite or `NaN` included. */
export const savedNumber = v.pipe(v.custom<number>(isSavedNumber, 'Expected a number'), v.transform(Number));

export const savedFinite = v.pipe(
  savedNumber,
  v.check((value) => Number.isFinite(value), 'Expected a finite number'),
);

/** Finite numbers, as a `Float64Array`. */
export const savedNumbers = v.pipe(
  savedArray((item) => Number.isFinite(item) || item === '-0', 'finite numbers'),
  v.transform((items): Float64Array => Float64Array.from(items)),
);

/** Whole numbers, as an `Int32Array`. */
export const savedIntegers = v.pipe(
  savedArray((item) => item === ((item as number) | 0), 'whole numbers'),
  v.transform((items): Int32Array => Int32Array.from(items)),
);

export const savedText = v.pipe(v.array(v.string()), v.readonly());

export const savedLabels = v.array(v.union([v.string(), v.number(), v.boolean()]));

const savedReading = v.pipe(
  v.object({
    type: v.picklist(COLUMN_TYPES),
    decimal: v.optional(v.picklist(['point', 'comma', 'either'])),
    unit: v.optional(v.string()),
    missing: v.optional(savedText),
    notMissing: v.optional(savedText),
    dateOrder: v.optional(v.picklist(['dmy', 'mdy', 'ymd'])),
    firstYear: v.optional(savedFinite),
    levels: v.optional(savedText),
  }),
  v.transform(frozen),
);

/** A `ColumnSpec`. */
export const savedColumns = v.pipe(
  v.object({
    names: savedText,
    named: v.boolean(),
    schema: v.optional(v.pipe(v.array(savedReading), v.readonly())),
  }),
  v.check(
    ({ names, schema = names }) => schema.length === names.length,
    'Expected a reading for each column',
  ),
  v.transform(specOf),
);
