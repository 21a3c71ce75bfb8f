import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { readingFlags } from '../../src/cli/framework/flags.ts';
import type { FileRole, Typed } from '../call.ts';
import { useJob } from './hooks.ts';
import { FlagLinks } from './parts/message.tsx';
import { Tabs } from './parts/tabs.tsx';
import type { Session } from './session.ts';
import { flagsOf, type State, withFlags, withRole } from './state.ts';
import { VIEWS } from './views/index.ts';
import { OverviewView } from './views/overview.tsx';
import { callOf, type Shared } from './views/view.ts';
import { openFiles } from './worker-queue.ts';

/** The flags whose controls are in Data. */
const DATA_FLAGS = [...Object.keys(readingFlags), 'types', 'metadata', 'taxonomy'];

interface WorkspaceProps {
  session: Session;
  onChange(update: (state: State) => State): void;
  onAdd(file: File, role: FileRole): void;
}

/** An open table: its overview, and a view for each job. A view holds no settings, but shows those of the state. */
export function Workspace({ session: { opened, state }, onChange, onAdd }: WorkspaceProps) {
  const version = useMemo(() => openFiles(opened), [opened]);
  const files = Object.fromEntries(
    Object.entries(state.files).filter(([, name]) => opened.some((file) => file.name === name)),
  );
  const reading = flagsOf({}, state.settings.reading);
  const overview = useJob(JSON.stringify([version, files.table, files.metadata, reading]), (engine) =>
    engine.describe(files, reading),
  );
  const ready = overview.stale ? undefined : overview.value;
  const view = ready || overview.running ? VIEWS.find(({ id }) => id === state.view) : undefined;
  const current = view?.id ?? 'data';
  const show = (id: string) => onChange((before) => ({ ...before, view: id }));
  const reveal = useReveal(() => show('data'));

  const shared: Shared = {
    files,
    opened: opened.map(({ name }) => name),
    onAdd,
    onRole: (name, role) => onChange((before) => ({ ...before, files: withRole(before.files, name, role) })),
    settings: (section, presets: Typed = {}) => [
      flagsOf(presets, state.settings[section]),
      (changes) => onChange((before) => withFlags(before, section, presets, changes)),
    ],
  };
  const tabs = [
    { id: 'data', label: 'Data' },
    ...VIEWS.map(({ id, label }) => ({ id, label, disabled: !ready && !overview.running })),
  ];
  const own = view?.commands.flatMap((command) => ready?.flags[command].map(({ key }) => key) ?? []) ?? [];
  return (
    <main>
      <Tabs label="Views" prefix="view" focused tabs={tabs} current={current} onSelect={show} />
      <div role="tabpanel" id="view-panel" aria-labelledby={`view-${current}`}>
        <FlagLinks.Provider value={{ keys: [...DATA_FLAGS, ...own], reveal }}>
          {view && ready ? (
            <view.View
              key={version}
              {...shared}
              overview={ready}
              callOf={(command, flags, more) =>
                callOf({ overview: ready, files, reading }, command, flags, more)
              }
            />
          ) : (
            <OverviewView {...shared} overview={overview} />
          )}
        </FlagLinks.Provider>
      </div>
    </main>
  );
}

/** Gives a way to move the focus to a flag's control: in this view, or else in Data. */
function useReveal(showData: () => void): (key: string) => void {
  const [wanted, setWanted] = useState<string>();
  const controlOf = (key: string) => document.querySelector(`[data-flag~="${key}"]`);
  useLayoutEffect(() => {
    if (wanted === undefined) return;
    const control = controlOf(wanted);
    control?.closest('details')?.setAttribute('open', '');
    control?.scrollIntoView({ block: 'center' });
    control?.querySelector<HTMLElement>('input, select')?.focus();
    setWanted(undefined);
  }, [wanted]);
  return (key) => {
    if (!controlOf(key)) showData();
    setWanted(key);
  };
}
