import { useLayoutEffect } from 'preact/hooks';

export interface Tab {
  id: string;
  label: string;
  disabled?: boolean;
}

interface TabsProps {
  label: string;
  /** Each tab's element is `prefix-id`, and the panel that they control is `prefix-panel`. */
  prefix: string;
  tabs: readonly Tab[];
  current: string;
  /** Whether to take the focus on appearing. */
  focused?: boolean;
  onSelect(id: string): void;
}

/** A row of tabs that is one stop for the Tab key. The arrow keys, Home and End move along it. */
export function Tabs({ label, prefix, tabs, current, focused, onSelect }: TabsProps) {
  useLayoutEffect(() => {
    if (focused) document.getElementById(`${prefix}-${current}`)?.focus();
  }, []);
  function onKeyDown(event: KeyboardEvent) {
    const open = tabs.filter(({ disabled }) => !disabled);
    const at = open.findIndex(({ id }) => id === current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % open.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const { id } = open.at(to) as Tab;
    onSelect(id);
    document.getElementById(`${prefix}-${id}`)?.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(({ id, label, disabled }) => (
        <button
          key={id}
          id={`${prefix}-${id}`}
          type="button"
          role="tab"
          aria-selected={id === current}
          aria-controls={`${prefix}-panel`}
          tabIndex={id === current ? 0 : -1}
          disabled={disabled}
          onClick={() => onSelect(id)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
