import type { Typed } from '../../call.ts';
import { ROLES } from '../state.ts';
import { listOf } from '../views/view.ts';
import { Checklist } from './checklist.tsx';
import type { Form } from './fields.tsx';

const takenIn = (flags: Typed) => new Set(ROLES.flatMap((role) => listOf(flags[role])));

/**
 * The columns that were fitted. Until the fit of the present flags is known, they are those of the last one with
 * the changes since, or before any, the `likely` ones.
 */
export function usedColumns({ flags, fit }: Form, likely: readonly string[]): readonly string[] {
  const { current, value: last } = fit ?? {};
  if (current) return current.decided.columns as string[];
  const earlier = last && [...(last.decided.columns as string[]), ...listOf(last.call.flags.exclude)];
  const out = new Set([...takenIn(flags), ...listOf(flags.exclude)]);
  return [...new Set(flags.columns ? listOf(flags.columns) : (earlier ?? likely))].filter(
    (name) => !out.has(name),
  );
}

interface ColumnPickerProps {
  label?: string;
  form: Form;
  /** Every column that can be ticked. */
  names: readonly string[];
  likely: readonly string[];
}

/** Ticks columns. It names those that are left out until one is put in, so that the command stays short. */
export function ColumnPicker({ label = 'Columns', form, names, likely }: ColumnPickerProps) {
  const { flags, set, fit } = form;
  const used = usedColumns(form, likely);
  const excluded = listOf(flags.exclude);
  const taken = takenIn(flags);
  // The features of a feature table are known only from its fit.
  const fitted = listOf(fit?.value?.decided.columns as string[] | undefined);
  const offered = [...new Set([...names, ...fitted, ...used, ...excluded])].filter(
    (name) => !taken.has(name),
  );
  function tick(name: string, on: boolean) {
    const others = excluded.filter((each) => each !== name);
    if (!flags.columns && (!on || others.length < excluded.length))
      return set({ exclude: on ? others : [...others, name] });
    const chosen = new Set(used);
    set({ columns: offered.filter((each) => (each === name ? on : chosen.has(each))), exclude: undefined });
  }
  return (
    <Checklist label={label} flag="columns exclude" names={offered} ticked={used} onTick={tick}>
      <div class="picker-all">
        <button type="button" onClick={() => set({ columns: undefined, exclude: undefined })}>
          Auto
        </button>
        <button type="button" onClick={() => set({ columns: [], exclude: undefined })}>
          None
        </button>
      </div>
    </Checklist>
  );
}
