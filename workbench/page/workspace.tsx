import { useMemo, useState } from 'preact/hooks';
import type { Call, CommandName, Typed } from '../call.ts';
import { useJob } from './hooks.ts';
import type { Input } from './input.ts';
import { Tabs } from './parts/tabs.tsx';
import { VIEWS } from './views/index.ts';
import { OverviewView } from './views/overview.tsx';
import { openFiles } from './worker-queue.ts';

/** An open table: its overview, and a view for each job. */
export function Workspace({ input, onChange }: { input: Input; onChange(input: Input): void }) {
  const { table, metadata, reading, sample } = input;
  // Views are made when first shown and then kept, with their settings. The one on show stands last.
  const [visited, setVisited] = useState([sample?.view ?? 'data']);
  const shown = visited[visited.length - 1];
  useMemo(() => openFiles(metadata ? [table, metadata] : [table]), [table, metadata]);
  const readingKey = JSON.stringify(reading);
  const metadataKey = metadata && [metadata.name, metadata.size, metadata.lastModified].join();
  const overview = useJob(readingKey + metadataKey, (engine) =>
    engine.describe(table.name, reading, metadata?.name),
  );
  const ready = overview.stale ? undefined : overview.value;
  const current = ready || overview.running ? shown : 'data';

  const tabs = [
    { id: 'data', label: 'Data' },
    ...VIEWS.map(({ id, label }) => ({ id, label, disabled: !ready && !overview.running })),
  ];
  const show = (id: string) => setVisited([...visited.filter((each) => each !== id), id]);
  return (
    <main>
      <Tabs label="Views" prefix="view" focused tabs={tabs} current={current} onSelect={show} />
      <div role="tabpanel" id="view-panel" aria-labelledby={`view-${current}`}>
        {(current === 'data' || !ready) && (
          <OverviewView input={input} overview={overview} onChange={onChange} />
        )}
        {ready &&
          VIEWS.filter(({ id }) => visited.includes(id)).map(({ id, View }) => (
            <div key={id} hidden={id !== current}>
              <View
                overview={ready}
                input={input}
                onChange={onChange}
                presets={sample?.presets?.[id] ?? {}}
                callOf={(command: CommandName, flags: Typed, unsaved?: boolean): Call | undefined =>
                  id === current && (flags.columns as string[] | undefined)?.length !== 0
                    ? { command, file: table.name, flags: { ...flags, ...reading }, unsaved }
                    : undefined
                }
              />
            </div>
          ))}
      </div>
    </main>
  );
}
