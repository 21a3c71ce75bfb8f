import { useState } from 'preact/hooks';
import type { Typed } from '../../call.ts';
import type { SetFlags } from '../hooks.ts';
import { Checkbox } from './controls.tsx';

/** A longer list gets a field to search it. */
const SHORT_LIST = 12;

/** The names that `--columns` and `--exclude` leave in use. */
export function chosenOf(names: readonly string[], flags: Typed): string[] {
  const { columns, exclude } = flags as Record<string, string[] | undefined>;
  return names.filter((name) => (columns ? columns.includes(name) : !exclude?.includes(name)));
}

/** Ticks columns. After All it names those left out, and after None those put in, so the command stays short. */
export function ColumnPicker({
  label = 'Columns',
  names,
  flags,
  set,
}: {
  label?: string;
  names: readonly string[];
  flags: Typed;
  set: SetFlags;
}) {
  const [search, setSearch] = useState('');
  const chosen = new Set(chosenOf(names, flags));
  function tick(name: string, on: boolean) {
    const isOn = (each: string) => (each === name ? on : chosen.has(each));
    set(flags.columns ? { columns: names.filter(isOn) } : { exclude: names.filter((each) => !isOn(each)) });
  }
  return (
    <fieldset class="control picker">
      <legend>{label}</legend>
      <div class="picker-all">
        <button type="button" onClick={() => set({ columns: undefined, exclude: undefined })}>
          All
        </button>
        <button type="button" onClick={() => set({ columns: [], exclude: undefined })}>
          None
        </button>
      </div>
      {names.length > SHORT_LIST && (
        <input
          type="search"
          aria-label="Find a column"
          placeholder="Find a column"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <div class="picker-list">
        {names
          .filter((name) => name.toLowerCase().includes(search.toLowerCase()))
          .map((name) => (
            <Checkbox key={name} label={name} checked={chosen.has(name)} onChange={(on) => tick(name, on)} />
          ))}
      </div>
      {chosen.size === 0 && names.length > 0 && (
        <p class="hint warning" role="alert">
          Tick at least one column.
        </p>
      )}
    </fieldset>
  );
}
