import type { Typed } from '../../call.ts';
import { useFit } from '../hooks.ts';
import { Checklist } from '../parts/checklist.tsx';
import { ColumnPicker, usedColumns } from '../parts/column-picker.tsx';
import { Select } from '../parts/controls.tsx';
import { Field, MoreOptions } from '../parts/fields.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { listOf, namesOf, type ViewProps } from './view.ts';

export function SeparateView({ overview, settings, callOf }: ViewProps) {
  const [{ remove, ...flags }, setAll] = settings('ica', { columns: overview.channels });
  // The sources of another fit have the same names, but are other signals.
  const set = (changes: Typed) => setAll({ ...changes, remove: undefined });
  const fit = useFit('ica', callOf('ica', flags));
  const removed = listOf(remove);
  const cleaning =
    fit.call && removed.length > 0 ? callOf('apply', { remove }, { fit: fit.call }) : undefined;
  const cleaned = useFit('cleaned', cleaning, !fit.current);

  const form = { infos: overview.flags.ica, flags, set, names: namesOf(overview.columns), fit };
  const likely = namesOf(overview.columns, 'number');
  const sources = new Map(fit.current?.sources?.map((source) => [source.name, source]));
  function describe(name: string) {
    const { share = 0, strongest = [] } = sources.get(name) ?? {};
    return `${name}: ${(100 * share).toFixed(1)}%, in ${strongest.join(', ')}`;
  }
  const controls = (
    <>
      <Select
        label="Sources"
        flag="components"
        value={flags.components}
        options={usedColumns(form, likely).map((_, k) => String(k + 1))}
        none={sources.size > 0 && !flags.components ? `auto: ${sources.size}` : 'auto'}
        onChange={(components) => set({ components })}
      />
      <Field form={form} name="highPass" label="High-pass filter, Hz" none="none" />
      <Checklist
        label="Sources to keep"
        flag="remove"
        names={[...sources.keys()]}
        ticked={[...sources.keys()].filter((name) => !removed.includes(name))}
        describe={describe}
        onTick={(name, on) =>
          setAll({ remove: on ? removed.filter((each) => each !== name) : [...removed, name] })
        }
      />
      <ColumnPicker label="Channels" form={form} names={overview.names} likely={likely} />
      <MoreOptions form={form} except="components highPass remove columns exclude" />
    </>
  );
  return (
    <Layout
      about="Finds the independent sources that were mixed into the channels (ICA). Untick one, such as a blink, to clean the channels of it."
      controls={controls}
    >
      {cleaning && fit.current && <Result title="Cleaned channels" fit={cleaned} />}
      <Result title="Independent sources" fit={fit} />
    </Layout>
  );
}
