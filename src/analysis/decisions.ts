import { DEFAULT, type Decision, GIVEN } from '../core/decisions.ts';

/** A decision for each setting: with its reason if the data chose it, and otherwise as given or as the default. */
export function decisionsOf(
  settings: object,
  given: object,
  reasons: Record<string, string> = {},
): Decision[] {
  return Object.entries(settings).map(([option, value]) => ({
    option,
    value,
    reason: reasons[option] ?? ((given as Record<string, unknown>)[option] === undefined ? DEFAULT : GIVEN),
  }));
}
