import { expect } from 'vitest';
import { KernelkitError, Table } from '../../src/index.ts';

/** The values of a table, an array or nested arrays, as one plain array. */
export function flat(result) {
  if (result instanceof Table) return flat(result.columns);
  if (Array.isArray(result)) return result.flatMap(flat);
  return ArrayBuffer.isView(result) ? Array.from(result) : [result];
}

/** Expects each number within `absolute + relative × |expected|`; anything else must be equal. */
export function expectClose(actual, expected, { absolute = 0, relative = 0 }) {
  const [ours, theirs] = [flat(actual), flat(expected)];
  expect(ours.length, 'number of values').toBe(theirs.length);
  const index = theirs.findIndex(
    (value, i) =>
      !Object.is(value, ours[i]) && !(Math.abs(ours[i] - value) <= absolute + relative * Math.abs(value)),
  );
  expect(index, `got ${ours[index]} for ${theirs[index]} at index ${index}`).toBe(-1);
}

/** Expects a `KernelkitError` with this code and, if given, a message that matches. Returns the error. */
export function expectRefusal(action, code, message = /./) {
  let error;
  try {
    action();
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toBeInstanceOf(KernelkitError);
  expect(error.code, error.message).toBe(code);
  expect(error.message).toMatch(message);
  return error;
}
