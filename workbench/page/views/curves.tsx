import { useFit, useSettled } from '../hooks.ts';
import { Choice, logStops, Select, Slider } from '../parts/controls.tsx';
import { Field, MoreOptions } from '../parts/fields.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { groupingsOf, listOf, namesOf, type ViewProps } from './view.ts';

const FACTORS = logStops(0.1, 10, 20);
const KINDS = [
  ['density', 'Density'],
  ['smooth', 'Smooth'],
] as const;

export function CurvesView({ overview, settings, callOf }: ViewProps) {
  const { columns } = overview;
  const [chosen, choose] = settings('curves');
  const kind = chosen.kind === 'smooth' ? 'smooth' : 'density';
  const names = namesOf(columns);
  const axes = namesOf(columns, 'number', 'date');
  const measured = namesOf(columns, 'number').filter((name) => !groupingsOf(columns).includes(name));
  const [first = axes[0]] = measured;
  const [x = first] = namesOf(columns, 'date');
  const y = measured.findLast((name) => name !== x) ?? axes.findLast((name) => name !== x);
  const [flags, set] = settings(
    kind,
    kind === 'density' ? { columns: first && [first] } : { columns: x && [x], target: y },
  );
  const [along, second] = listOf(flags.columns);

  // While the slider moves, the density that was fitted last is sketched at the new bandwidth.
  const rested = useSettled(settings('density')[0].adjust);
  const sketching = kind === 'density' && !flags.joint && rested !== flags.adjust;
  const fit = useFit(kind, callOf(kind, flags), sketching);
  const form = { infos: overview.flags[kind], flags, set, names, fit };

  // A column that is chosen for the other axis too changes places with that axis's own.
  function setAlong(name: string | undefined) {
    if (kind === 'smooth')
      return set({ columns: name && [name], ...(name === flags.target && { target: along }) });
    const other = name === second ? along : second;
    set({ columns: name && (other ? [name, other] : [name]), joint: name && other && true });
  }

  const controls = (
    <>
      <Choice label="Kind of curve" value={kind} options={KINDS} onChange={(kind) => choose({ kind })} />
      <Slider
        label="Bandwidth factor"
        flag="adjust"
        stops={FACTORS}
        value={String(flags.adjust ?? 1)}
        ends={['more detail', 'smoother']}
        onChange={(adjust) => set({ adjust: adjust === '1' ? undefined : adjust })}
      />
      <Select
        label={kind === 'density' ? 'Column' : 'Horizontal axis'}
        flag="columns"
        value={along}
        options={names}
        none={kind === 'density' ? 'every numeric column' : undefined}
        onChange={setAlong}
      />
      {kind === 'smooth' ? (
        <Select
          label="Vertical axis"
          flag="target"
          value={flags.target}
          options={names}
          onChange={(target) => set({ target, ...(target === along && { columns: listOf(flags.target) }) })}
        />
      ) : (
        <Select
          label="Jointly with"
          flag="joint"
          value={second}
          options={along === undefined ? [] : names.filter((name) => name !== along)}
          none="none"
          onChange={(name) =>
            set({ columns: along && [along, ...listOf(name)], joint: name && true, by: undefined })
          }
        />
      )}
      <Field
        form={{ ...form, names: names.filter((name) => name !== along) }}
        name="by"
        label="A curve for each"
        onChange={(by) => set({ by, ...(by && flags.joint && { joint: undefined, columns: [along] }) })}
      />
      <MoreOptions
        key={kind}
        form={form}
        except={`adjust by columns ${kind === 'smooth' ? 'target' : 'joint'}`}
      />
    </>
  );
  return (
    <Layout
      about="Shows where a column's values lie, or how one column changes with another."
      controls={controls}
    >
      <Result
        key={kind}
        title={kind === 'density' ? 'Density' : 'Smooth curve'}
        fit={fit}
        preview={sketching ? callOf(kind, { ...flags, adjust: rested }) : undefined}
        drawn={sketching ? { adjust: Number(flags.adjust ?? 1) / Number(rested ?? 1) } : undefined}
        empty="Choose a column for each axis."
      />
    </Layout>
  );
}
