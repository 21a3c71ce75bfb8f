import type { Label } from '../../core/labels.ts';

/** Some words need a suffix: a bare `litter` or `household` is as often a depth or a size. */
const UNIT =
  /^(?:host[ ._-]?)?(?:subject|patient|participant|individual|donor|cage|(?:host|mouse|animal|litter|household)(?=.))[ ._-]?(?:id|no|number|code)?$/i;

/** The columns whose names and repeats show that rows are not independent, with at least `least` units. */
export function sharedUnits(
  names: readonly string[],
  labelsOf: (name: string) => (Label | null)[],
  least = 2,
): string[] {
  return names.filter((name) => {
    if (!UNIT.test(name)) return false;
    const present = labelsOf(name).filter((label) => label !== null);
    const { size } = new Set(present);
    return size < present.length && size >= least;
  });
}
