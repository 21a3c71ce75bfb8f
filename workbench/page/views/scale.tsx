import { brief } from '../../../src/cli/framework/messages.ts';
import { useFit, useSettled } from '../hooks.ts';
import { ColumnPicker, usedColumns } from '../parts/column-picker.tsx';
import { Checkbox, logStops, Select, Slider } from '../parts/controls.tsx';
import { Field, MoreOptions } from '../parts/fields.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { groupingsOf, namesOf, type ViewProps } from './view.ts';

const ALPHAS = ['0', ...logStops(0.01, 10, 12), 'inf'];

export function ScaleView({ overview, settings, callOf }: ViewProps) {
  const { columns } = overview;
  const [flags, set] = settings('scale');
  const tuned = flags.alpha === 'auto';

  // The picture follows the slider on one column. The whole table is scaled when the slider rests.
  const isMoving = useSettled(flags.alpha) !== flags.alpha;
  const fit = useFit('scale', callOf('scale', flags, tuned ? {} : { part: 'table' }), isMoving);
  const form = { infos: overview.flags.scale, flags, set, names: namesOf(columns), fit };
  const likely = namesOf(columns, 'number');
  const used = new Set(usedColumns(form, likely));
  const drawable = namesOf(columns.filter(({ name, shape }) => shape && used.has(name)));
  // A column of a few codes shows little of what alpha does.
  const codes = groupingsOf(columns);
  const first = drawable.find((name) => !codes.includes(name)) ?? drawable[0];
  const column = tuned ? undefined : (drawable.find((name) => name === flags.picture) ?? first);
  const single = column && { ...flags, columns: [column], exclude: undefined };
  const decided = (tuned ? fit.current : fit.value)?.decided.alpha;
  const alpha = typeof decided === 'number' ? brief(decided).replace('Infinity', 'inf') : '';

  const controls = (
    <>
      <Slider
        label="Alpha"
        flag="alpha"
        stops={ALPHAS}
        value={tuned ? alpha : String(flags.alpha ?? (fit.value?.call.flags.alpha ? '' : alpha))}
        auto={tuned}
        ends={['quantile', 'min-max']}
        onChange={(alpha) => set({ alpha })}
      />
      {column && (
        <Select
          label="Column in the picture"
          value={column}
          options={drawable}
          onChange={(picture) => set({ picture })}
        />
      )}
      <Field
        form={form}
        name="target"
        label="Target"
        hint="It is left as it is."
        onChange={(target) => set({ target, ...(tuned && !target && { alpha: undefined }) })}
      />
      {flags.target && (
        <Checkbox
          label="Choose alpha to predict it"
          checked={tuned}
          onChange={(on) => set({ alpha: on ? 'auto' : undefined })}
        />
      )}
      <ColumnPicker form={form} names={overview.names} likely={likely} />
      <MoreOptions form={form} except="alpha target columns exclude" />
    </>
  );
  return (
    <Layout
      about="Brings each column to a common range, taming long tails while keeping its shape."
      controls={controls}
    >
      <Result
        title="Scaled columns"
        fit={fit}
        preview={single ? callOf('scale', single, { part: 'picture' }) : undefined}
        drawn={tuned ? undefined : { height: 300 }}
      />
    </Layout>
  );
}
