import { useState } from 'preact/hooks';
import type { Call } from '../../call.ts';
import type { Display } from '../../engine/pictures.ts';
import { useDisplay, useFlags, useJob, useOutcome, useSettled } from '../hooks.ts';
import { ColumnPicker, chosenOf } from '../parts/column-picker.tsx';
import { Checkbox, logStops, Select, Slider } from '../parts/controls.tsx';
import { MoreOptions } from '../parts/more-options.tsx';
import { Layout, ResultCard } from '../parts/result.tsx';
import { namesOf, type ViewProps } from './view.ts';

const ALPHAS = ['0', ...logStops(0.01, 10, 12), 'inf'];

export function ScaleView({ overview, presets, callOf }: ViewProps) {
  const { columns } = overview;
  const [flags, set] = useFlags(presets);
  const [alpha, setAlpha] = useState('1');
  const [wanted, setWanted] = useState<string>();
  const [tuning, setTuning] = useState(false);
  const tuned = tuning && flags.target !== undefined;
  const numeric = namesOf(columns, ['number'], flags.target);
  const drawable = chosenOf(numeric, flags).filter(
    (name) => columns.find((each) => each.name === name)?.shape,
  );
  const column = drawable.find((name) => name === wanted) ?? drawable[0];

  // The picture follows the slider on one column. The whole table is scaled when the slider rests.
  const { ref, display } = useDisplay();
  const previewed = !tuned && column !== undefined;
  const single = previewed ? callOf('scale', { ...flags, alpha, columns: [column], exclude: [] }) : undefined;
  const preview = useJob(single && display && JSON.stringify([single, display]), (engine) =>
    engine.draw(single as Call, { ...(display as Display), height: 300 }),
  );
  const settled = useSettled(alpha);
  const whole = useOutcome(
    'scale',
    display && settled === alpha ? callOf('scale', { ...flags, alpha: tuned ? 'auto' : alpha }) : undefined,
    tuned ? display : undefined,
  );

  const controls = (
    <>
      <Slider
        label="Alpha"
        stops={ALPHAS}
        value={tuned ? String(whole.value?.facts.alpha ?? 'auto') : alpha}
        ends={['quantile', 'min-max']}
        disabled={tuned}
        onChange={setAlpha}
      />
      {previewed && (
        <Select label="Column in the picture" value={column} options={drawable} onChange={setWanted} />
      )}
      <Select
        label="Target"
        hint="It is left as it is."
        value={flags.target}
        options={namesOf(columns, ['number', 'category'])}
        none="none"
        onChange={(target) => set({ target })}
      />
      {flags.target && <Checkbox label="Choose alpha to predict it" checked={tuning} onChange={setTuning} />}
      <ColumnPicker names={numeric} flags={flags} set={set} />
      <MoreOptions infos={overview.flags.scale} except="alpha target" flags={flags} set={set} />
    </>
  );
  return (
    <Layout
      about="Brings each column to a common range, taming long tails while keeping its shape."
      controls={controls}
    >
      <ResultCard
        pane="scale"
        title="Scaled columns"
        job={whole}
        pictured={previewed ? preview : whole}
        measure={ref}
        waiting={!display || settled !== alpha}
      />
    </Layout>
  );
}
