import type { Label } from '../../core/labels.ts';
import { UNIT_NAME } from '../../schema/headings.ts';

/** The columns whose names and repeats show that rows are not independent, with at least `least` units. */
export function sharedUnits(
  names: readonly string[],
  labelsOf: (name: string) => (Label | null)[],
  least = 2,
): string[] {
  return names.filter((name) => {
    if (!UNIT_NAME.test(name)) return false;
    const present = labelsOf(name).filter((label) => label !== null);
    const { size } = new Set(present);
    return size < present.length && size >= least;
  });
}

/**
 * Whether a test may take these units as blocks unasked. Two values are as likely a flag, such as patient or control.
 * And where a few units vary in the target, exchanges within them would leave most rows untested.
 */
export function suitBlocks(units: readonly (Label | null)[], target: readonly (Label | null)[]): boolean {
  const last = new Map(units.map((unit, row) => [unit, target[row]]));
  const varied = new Set(units.filter((unit, row) => last.get(unit) !== target[row]));
  const tested = units.filter((unit) => varied.has(unit)).length;
  return !last.has(null) && last.size > 2 && (tested === 0 || 2 * tested >= units.length);
}
