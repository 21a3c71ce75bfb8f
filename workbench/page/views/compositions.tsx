import type { Typed } from '../../call.ts';
import { useFit } from '../hooks.ts';
import { Checklist } from '../parts/checklist.tsx';
import { ColumnPicker } from '../parts/column-picker.tsx';
import { Select, Slider } from '../parts/controls.tsx';
import { Field, MoreOptions } from '../parts/fields.tsx';
import { AddFiles } from '../parts/files.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { allNames, groupingsOf, listOf, namesOf, sampleColumns, type ViewProps } from './view.ts';

const POWERS = Array.from({ length: 20 }, (_, i) => String((i + 1) / 20));
const TITLES: Record<string, string> = {
  radial: 'Radial',
  clr: 'Centred log-ratio',
  'bray-curtis': 'Bray-Curtis',
  jaccard: 'Jaccard',
  none: 'Plain table',
};

export function CompositionsView(props: ViewProps) {
  const { overview, settings, callOf } = props;
  const columns = sampleColumns(overview);
  // A column of few whole numbers may be a rare taxon, so only text is proposed as the target.
  const target = groupingsOf(overview.metadata)[0] ?? groupingsOf(columns, 'category').at(-1);
  const [flags, set] = settings('compositions', { target, geometry: 'radial', beside: 'clr' });
  const geometries = [flags.geometry, flags.beside === flags.geometry ? undefined : flags.beside] as string[];

  const design = ['covariates', 'blocks', 'strata', 'order'].flatMap((key) => listOf(flags[key]));
  function callFor(command: 'ordinate' | 'test', side: number) {
    const geometry = geometries[side];
    if ((side > 0 && !geometry) || (command === 'test' && !flags.target)) return undefined;
    const own: Typed = {
      ...{ ...flags, geometry },
      ...(geometry && geometry !== 'radial' && { power: undefined }),
      ...(geometry && geometry !== 'clr' && { zeros: undefined }),
    };
    if (command === 'test') return callOf(command, own);
    // The map is of the same parts as the test.
    const exclude = [...listOf(flags.exclude), ...design.filter((name) => allNames(overview).includes(name))];
    return callOf(command, { ...own, exclude, depth: flags.depth === 'none' ? undefined : flags.depth });
  }
  const maps = [useFit('map', callFor('ordinate', 0)), useFit('second map', callFor('ordinate', 1))];
  const tests = [useFit('test', callFor('test', 0)), useFit('second test', callFor('test', 1))];

  const { ordinate, test } = overview.flags;
  const form = {
    ...{ flags, set, names: namesOf(columns) },
    infos: [...new Map([...ordinate, ...test].map((info) => [info.key, info])).values()],
    fit: flags.target ? tests[0] : maps[0],
    decided: maps[0].current?.decided,
  };
  const covariates = listOf(flags.covariates);
  const controls = (
    <>
      <AddFiles {...props} roles={['metadata', 'taxonomy']} />
      <Field form={form} name="target" label="Colour by, and test" />
      <Field
        form={form}
        name="blocks"
        label="Repeated samples of"
        hint="A subject or a cage, if samples share one."
      />
      <Checklist
        label="Adjust for"
        flag="covariates"
        names={[...new Set([...namesOf(overview.metadata), ...form.names, ...covariates])].filter(
          (name) => name !== flags.target,
        )}
        ticked={covariates}
        onTick={(name, on) =>
          set({ covariates: on ? [...covariates, name] : covariates.filter((each) => each !== name) })
        }
      />
      <Field form={form} name="geometry" label="Geometry" none="auto" />
      <Select
        label="Beside it"
        value={geometries[1]}
        options={Object.keys(TITLES).filter((each) => each !== 'none' && each !== flags.geometry)}
        none="nothing"
        onChange={(beside) => set({ beside })}
      />
      <Slider
        label="Radial power"
        flag="power"
        stops={POWERS}
        value={String(flags.power ?? maps.map(({ current }) => current?.decided.power).find(Boolean) ?? '')}
        auto={!flags.power}
        ends={['rare parts count', 'plain map']}
        onChange={(power) => set({ power })}
      />
      {flags.power && (
        <button type="button" class="link" onClick={() => set({ power: undefined })}>
          Use the default powers
        </button>
      )}
      <ColumnPicker
        label="Parts"
        form={form}
        names={overview.featureTable ? [] : overview.names}
        likely={overview.featureTable ? [] : namesOf(overview.columns, 'number')}
      />
      <MoreOptions form={form} except="target blocks covariates geometry power columns exclude" />
    </>
  );
  const sides = geometries[1] ? [0, 1] : [0];
  const titleOf = (side: number) => TITLES[geometries[side]] ?? 'Samples';
  return (
    <Layout
      about="Places samples of counts or shares on a map, tests whether they differ, and finds the parts that drive it."
      controls={controls}
    >
      <div class="pair">
        {sides.map((side) => (
          <Result key={side} title={titleOf(side)} fit={maps[side]} compact />
        ))}
      </div>
      {flags.target &&
        sides.map((side) => (
          <Result key={side} title={`${titleOf(side)}: test`} fit={tests[side]} textFirst />
        ))}
    </Layout>
  );
}
