import * as v from 'valibot';
import { KernelkitError, show } from './errors.ts';

/** Gives a schema the words that follow "must be" in an error message. */
/* @__NO_SIDE_EFFECTS__ */
export function described<Schema extends v.GenericSchema>(schema: Schema, expects: string): Schema {
  return { ...schema, expects };
}

export const finite = described(v.pipe(v.number(), v.finite()), 'a finite number');
export const positive = described(v.pipe(finite, v.gtValue(0)), 'a positive number');
export const nonNegative = described(v.pipe(finite, v.minValue(0)), 'zero or a positive number');
export const proportion = described(v.pipe(positive, v.ltValue(1)), 'a number between 0 and 1');
export const flag = described(v.boolean(), 'true or false');
export const seed = v.optional(described(v.pipe(v.number(), v.safeInteger()), 'a whole number'), 0);

/** A whole number from `least` to `most`. */
/* @__NO_SIDE_EFFECTS__ */
export function whole(least: number, most = Infinity) {
  const range = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
  return described(
    v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most)),
    `a whole number ${range}`,
  );
}

/** An array or typed array. Its values are checked where they are read. */
export const list = described(
  v.custom<ArrayLike<number>>((value) => Array.isArray(value) || ArrayBuffer.isView(value)),
  'an array of numbers',
);

/** Options after checking, with their defaults filled in. */
export type Settings<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

/** Checks a caller's options against a schema for each, and fills in the defaults. */
export function parseOptions<Entries extends v.ObjectEntries>(
  entries: Entries,
  options: unknown = {},
): Settings<Entries> {
  if (typeof options !== 'object' || options === null || 'length' in options) {
    throw new KernelkitError('invalid-option', `Options must be an object, but got ${show(options)}.`);
  }
  const given = options as Record<string, unknown>;
  const stranger = Object.keys(given).find((name) => !Object.hasOwn(entries, name));
  if (stranger !== undefined) {
    const known = Object.keys(entries).join(', ') || 'none';
    throw new KernelkitError(
      'invalid-option',
      `There is no option ${show(stranger)}. Options here: ${known}.`,
    );
  }
  const settings: Record<string, unknown> = {};
  for (const name in entries) {
    const schema: v.GenericSchema & { default?: unknown } = entries[name];
    if (given[name] === undefined && schema.type === 'optional' && schema.default === undefined) continue;
    const result = v.safeParse(schema, given[name], { abortEarly: true });
    if (!result.success) throw optionError(name, expectation(schema), given[name]);
    settings[name] = result.output;
  }
  return settings as Settings<Entries>;
}

/** The error for an option whose value is not what it `must be`. */
export function optionError(name: string, mustBe: string, value: unknown): KernelkitError {
  return new KernelkitError('invalid-option', `Option ${name} must be ${mustBe}, but got ${show(value)}.`);
}

function expectation(schema: v.ObjectEntries[string]): string {
  if ('wrapped' in schema) return expectation(schema.wrapped as v.GenericSchema);
  if (!('options' in schema) || !schema.expects.startsWith('(')) return schema.expects;
  return (schema.options as unknown[])
    .map((option) => (typeof option === 'object' ? expectation(option as v.GenericSchema) : show(option)))
    .join(' or ');
}
