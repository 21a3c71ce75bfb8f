/** One option of an analysis, with the value that it had in the end. */
export interface Decision {
  option: string;
  /** Plain data that the option takes. */
  value: unknown;
  /** A sentence for the user. */
  reason: string;
}

/** The reason for a value that the caller passed. */
export const GIVEN = 'As given.';

/** The reason for a value that does not depend on the data. */
export const DEFAULT = 'The default.';

/**
 * The options that repeat an analysis exactly.
 *
 * @example cluster(data, optionsOf(cluster(data).decisions))
 */
export function optionsOf(decisions: readonly Decision[]): Record<string, never> {
  return Object.fromEntries(decisions.map(({ option, value }) => [option, value as never]));
}
