import { Table, tableLike } from './table.ts';

/**
 * A copy of part of a model's state, for the model to show. Arrays and plain objects are frozen. A typed array
 * cannot be, so the model must keep using its own, which no caller can reach.
 */
export function readOnly<Value>(value: Value): Value {
  if (ArrayBuffer.isView(value)) return (value as unknown as Float64Array).slice() as Value;
  if (value instanceof Table) return tableLike(value, value.columns.map(readOnly)) as Value;
  if (Array.isArray(value)) return Object.freeze(value.map(readOnly)) as Value;
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, readOnly(item)]);
  return Object.freeze(Object.fromEntries(entries));
}
