import { useFlags } from '../hooks.ts';
import { ColumnPicker, chosenOf } from '../parts/column-picker.tsx';
import { Select } from '../parts/controls.tsx';
import { MoreOptions } from '../parts/more-options.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { namesOf, type ViewProps } from './view.ts';

export function SeparateView({ overview, presets, callOf }: ViewProps) {
  const { columns } = overview;
  const [flags, set] = useFlags(presets);
  const numeric = namesOf(columns, ['number']);
  const counts = chosenOf(numeric, flags).map((_, k) => String(k + 1));
  const controls = (
    <>
      <Select
        label="Sources"
        value={flags.components}
        options={counts}
        none="as many as there can be"
        onChange={(components) => set({ components })}
      />
      <ColumnPicker label="Channels" names={numeric} flags={flags} set={set} />
      <MoreOptions infos={overview.flags.ica} except="components" flags={flags} set={set} />
    </>
  );
  return (
    <Layout about="Finds the independent sources that were mixed into the columns (ICA)." controls={controls}>
      <Result pane="ica" title="Independent sources" call={callOf('ica', flags)} />
    </Layout>
  );
}
