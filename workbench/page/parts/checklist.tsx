import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useGradually } from '../hooks.ts';
import { Checkbox } from './controls.tsx';

/** A longer list gets a field to search it, and shows at most so many of the matches. */
export const SHORT_LIST = 12;
const MOST_SHOWN = 400;

export const matching = (search: string) => (name: string) =>
  name.toLowerCase().includes(search.toLowerCase());

export function SearchField({ value, onInput }: { value: string; onInput(text: string): void }) {
  return (
    <input
      type="search"
      aria-label="Find a column"
      placeholder="Find a column"
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

interface ChecklistProps {
  label: string;
  flag: string;
  names: readonly string[];
  ticked: readonly string[];
  /** The text beside a name's box, if that is not the name. */
  describe?(name: string): string;
  onTick(name: string, on: boolean): void;
  children?: ComponentChildren;
}

/** A list of boxes that is one stop for the Tab key. The arrow keys, Home and End move along it. */
export function Checklist({ label, flag, names, ticked, describe, onTick, children }: ChecklistProps) {
  const [search, setSearch] = useState('');
  const [focused, setFocused] = useState(0);
  const found = names.filter(matching(search));
  const shown = useGradually(found.slice(0, MOST_SHOWN));
  const isTicked = new Set(ticked);
  const stop = Math.min(focused, shown.length - 1);
  const boxesOf = (list: Element) => [...list.querySelectorAll<HTMLElement>('[type=checkbox]')];
  function onKeyDown(event: KeyboardEvent) {
    const boxes = boxesOf(event.currentTarget as Element);
    const at = boxes.indexOf(event.target as HTMLElement);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: boxes.length - 1 }[event.key];
    if (to === undefined || (at < 0 && event.key !== 'ArrowDown')) return;
    event.preventDefault();
    boxes[to]?.focus();
  }
  return (
    <fieldset
      class="control picker"
      data-flag={flag}
      onKeyDown={onKeyDown}
      onFocusIn={({ currentTarget, target }) =>
        setFocused(Math.max(0, boxesOf(currentTarget).indexOf(target as HTMLElement)))
      }
    >
      <legend>{label}</legend>
      {children}
      {names.length > SHORT_LIST && <SearchField value={search} onInput={setSearch} />}
      <div class="picker-list" tabIndex={-1}>
        {shown.map((name, k) => (
          <Checkbox
            key={name}
            label={describe?.(name) ?? name}
            checked={isTicked.has(name)}
            tabIndex={k === stop ? 0 : -1}
            onChange={(on) => onTick(name, on)}
          />
        ))}
      </div>
      {found.length > MOST_SHOWN && <p class="hint">Search for the other {found.length - MOST_SHOWN}.</p>}
    </fieldset>
  );
}
