import { useState } from 'preact/hooks';
import type { Typed } from '../../call.ts';
import { type SetFlags, useFlags, useSettled } from '../hooks.ts';
import { Choice, logStops, Select, Slider } from '../parts/controls.tsx';
import { MoreOptions } from '../parts/more-options.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { groupingsOf, namesOf, type ViewProps } from './view.ts';

const FACTORS = logStops(0.1, 10, 20);
const KINDS = [
  ['density', 'Density'],
  ['smooth', 'Smooth'],
] as const;

export function CurvesView({ overview, callOf }: ViewProps) {
  const { columns } = overview;
  const [kind, setKind] = useState<'density' | 'smooth'>('density');
  const axes = namesOf(columns, ['number', 'date']);
  const measured = namesOf(columns, ['number'], ...groupingsOf(columns));
  const [first = axes[0]] = measured;
  const [x = first] = namesOf(columns, ['date']);
  const states = {
    density: useFlags({ columns: first === undefined ? undefined : [first] }),
    smooth: useFlags({
      columns: x === undefined ? undefined : [x],
      target: measured.findLast((name) => name !== x) ?? axes.findLast((name) => name !== x),
    }),
  };
  const [flags, set] = states[kind];
  const [along, second] = (flags.columns ?? []) as string[];

  const controls = (
    <>
      <Choice label="Kind of curve" value={kind} options={KINDS} onChange={setKind} />
      <BandwidthSlider flags={flags} set={set} />
      <Select
        label={kind === 'density' ? 'Column' : 'Horizontal axis'}
        value={along}
        options={axes}
        none={kind === 'density' ? 'every numeric column' : undefined}
        onChange={(name) => set({ columns: name === undefined ? undefined : [name], joint: undefined })}
      />
      {kind === 'smooth' ? (
        <Select
          label="Vertical axis"
          value={flags.target}
          options={namesOf(columns, ['number'])}
          onChange={(target) => set({ target })}
        />
      ) : (
        along !== undefined && (
          <Select
            label="Jointly with"
            value={second}
            options={namesOf(columns, ['number'], along)}
            none="none"
            onChange={(name) =>
              set({ columns: name ? [along, name] : [along], joint: name && true, by: undefined })
            }
          />
        )
      )}
      {!flags.joint && (
        <Select
          label="A curve for each"
          value={flags.by}
          options={groupingsOf(columns)}
          none="none"
          onChange={(by) => set({ by })}
        />
      )}
      <MoreOptions
        key={kind}
        infos={overview.flags[kind]}
        except="adjust by target joint"
        flags={flags}
        set={set}
      />
    </>
  );
  // While the slider moves, the density that was fitted last is sketched at the new bandwidth.
  const rested = useSettled(states.density[0].adjust);
  const sketching = kind === 'density' && !flags.joint && rested !== flags.adjust;
  const several = flags.by !== undefined || along === undefined || second !== undefined;
  return (
    <Layout
      about="Shows where a column's values lie, or how one column changes with another."
      controls={controls}
    >
      <Result
        key={kind}
        pane={kind}
        title={kind === 'density' ? 'Density' : 'Smooth curve'}
        call={callOf(kind, sketching ? { ...flags, adjust: rested } : flags, several)}
        drawn={sketching ? { adjust: Number(flags.adjust ?? 1) / Number(rested ?? 1) } : undefined}
        waiting={sketching}
      />
    </Layout>
  );
}

function BandwidthSlider({ flags, set }: { flags: Typed; set: SetFlags }) {
  return (
    <Slider
      label="Bandwidth factor"
      stops={FACTORS}
      value={String(flags.adjust ?? 1)}
      ends={['more detail', 'smoother']}
      onChange={(adjust) => set({ adjust: adjust === '1' ? undefined : adjust })}
    />
  );
}
