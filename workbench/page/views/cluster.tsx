import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { brief, counted } from '../../../src/cli/framework/messages.ts';
import { MOST_CLUSTERS } from '../../../src/clustering/tree/constants.ts';
import { SLIDER_CLUSTERS, type Typed } from '../../call.ts';
import type { Outcome } from '../../engine/outcome.ts';
import { type Fit, type SetFlags, useFit, useSettled } from '../hooks.ts';
import { ColumnPicker } from '../parts/column-picker.tsx';
import { Slider } from '../parts/controls.tsx';
import { Field, type Form, MoreOptions } from '../parts/fields.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { flagsOf } from '../state.ts';
import { allNames, groupingsOf, namesOf, sampleColumns, type ViewProps } from './view.ts';

/** The flags that set each method's number of clusters, with their labels. */
const SIZES: Record<string, Record<string, string>> = {
  'mean-shift': { bandwidth: 'Bandwidth' },
  dbscan: { radius: 'Radius', minPoints: 'Min points' },
};
const NO_SIZES = Object.fromEntries(
  ['clusters', 'maxClusters', ...Object.values(SIZES).flatMap(Object.keys)].map((key) => [key, undefined]),
);
/** The flags that settle the units of a radius or a bandwidth. */
const UNITS = ['geometry', 'scale', 'components'];

export function ClusterView({ overview, settings, callOf }: ViewProps) {
  const columns = sampleColumns(overview);
  const [flags, set] = settings('cluster', { target: groupingsOf(columns.slice(-1), 'category')[0] });
  // While the slider moves, the last tree is cut for the picture alone. Every row is labelled when it rests.
  const rested = useSettled(flags.clusters);
  const sketched = rested === flags.clusters ? undefined : Number(flags.clusters) || undefined;
  const fit = useFit('cluster', callOf('cluster', flags), sketched !== undefined);
  const [typed, setSize] = useSize(fit, flags, set);
  const form = {
    infos: overview.flags.cluster,
    flags: { ...flags, ...typed },
    set,
    names: namesOf(columns),
    fit,
    decided: fit.current?.candidates?.[0],
  };
  const method = String(flags.method ?? fit.value?.decided.method ?? 'cluster-tree');
  const sizes = SIZES[method] ?? {};
  const isTree = method === 'cluster-tree';

  const controls = (
    <>
      <Field form={form} name="method" label="Method" onChange={(method) => set({ ...NO_SIZES, method })} />
      {isTree && <CountSlider form={form} />}
      {Object.entries(sizes).map(([name, label]) => (
        <Field
          key={name}
          form={form}
          name={name}
          label={label}
          none="auto"
          onChange={(value) => setSize({ [name]: value, maxClusters: undefined })}
        />
      ))}
      <Field form={form} name="scale" label="Scaling" />
      <Field form={form} name="target" label="Known labels" hint="The clusters are compared with them." />
      <ColumnPicker
        form={form}
        names={allNames(overview)}
        likely={overview.featureTable ? [] : namesOf(overview.columns, 'number')}
      />
      <MoreOptions
        form={form}
        except={`method scale target columns exclude ${isTree ? 'clusters' : Object.keys(sizes).join(' ')}`}
      />
    </>
  );
  return (
    <Layout
      about="Groups the rows by where they are dense. The number of clusters is chosen from the data, unless you set it."
      controls={controls}
    >
      <Result
        title="Clusters"
        fit={fit}
        preview={sketched ? callOf('cluster', { ...flags, clusters: rested }) : undefined}
        drawn={{ height: 480, clusters: sketched }}
      >
        <Alternatives fit={fit} flags={flags} set={set} />
      </Result>
    </Layout>
  );
}

/**
 * A size means something only in the units that were chosen without it, so those are set with it. One that is
 * typed while they are being chosen waits for them.
 */
function useSize({ running, current }: Fit, flags: Typed, set: SetFlags): [Typed | undefined, SetFlags] {
  const [typed, setTyped] = useState<Typed>();
  const isKnown = !running || (flags.radius ?? flags.bandwidth) !== undefined;
  useLayoutEffect(() => {
    if (!typed || !isKnown) return;
    const isLength = typed.radius ?? typed.bandwidth;
    set({ ...(isLength && toTyped(current?.decided ?? {}, UNITS)), ...typed });
    setTyped(undefined);
  }, [typed, isKnown]);
  return [typed, (size) => setTyped((before) => ({ ...before, ...size }))];
}

/** Some options as flags. A number keeps every digit, since rounding a radius can change the count. */
function toTyped(options: object, keys: readonly string[]): Typed {
  const given = Object.entries(options).filter(([key, value]) => keys.includes(key) && value !== undefined);
  const isPlain = ([key, value]: [string, unknown]) => key === 'geometry' && value === 'none';
  return Object.fromEntries(
    given.filter((each) => !isPlain(each)).map(([key, value]) => [key, String(value)]),
  );
}

function CountSlider({ form: { flags, set, fit } }: { form: Form }) {
  const count = String(flags.clusters ?? fit?.current?.clusters ?? '');
  // The range only grows, so that it does not shift under the pointer.
  const most = useRef(SLIDER_CLUSTERS);
  const offered = flags.clusters ? [] : (fit?.current?.levels ?? []).map(({ clusters }) => clusters);
  most.current = Math.min(MOST_CLUSTERS, Math.max(most.current, Number(count) || 0, ...offered));
  return (
    <Slider
      label="Number of clusters"
      flag="clusters"
      stops={Array.from({ length: most.current }, (_, k) => String(k + 1))}
      value={count}
      auto={!flags.clusters}
      ends={['1', String(most.current)]}
      onChange={(clusters) => set({ clusters })}
    />
  );
}

/** The automatic partition and the others that it offered. They stay while only the size is changed. */
function Alternatives({ fit: { current }, flags, set }: { fit: Fit; flags: Typed; set: SetFlags }) {
  const origin = useRef<{ flags: Typed; outcome: Outcome }>(undefined);
  const keys = [...Object.keys(NO_SIZES), ...UNITS];
  const keyOf = (some: Typed) => JSON.stringify(Object.entries(flagsOf(some)).sort());
  if (current && !(flags.clusters ?? flags.radius ?? flags.bandwidth))
    origin.current = { flags, outcome: current };

  const { flags: base = { ...flags, ...NO_SIZES }, outcome } = origin.current ?? {};
  const offers = (outcome?.alternatives ?? []).map(({ clusters, options }) => ({
    clusters,
    size: (options.radius ?? options.bandwidth) as number | undefined,
    flags: { ...base, ...toTyped(options, options.clusters ? ['clusters'] : keys) },
  }));
  const isOffered = [{ flags: base }, ...offers].some(
    (offer) => keyOf({ ...offer.flags, ...NO_SIZES }) === keyOf({ ...flags, ...NO_SIZES }),
  );
  const automatic = isOffered ? base : { ...flags, ...NO_SIZES };
  const button = (wanted: Typed) => ({
    'aria-pressed': keyOf(wanted) === keyOf(flags),
    onClick: () => set({ ...Object.fromEntries(keys.map((key) => [key, undefined])), ...wanted }),
  });
  return (
    <div class="candidates buttons">
      <button type="button" {...button(automatic)}>
        <strong>Auto</strong>
        {isOffered && outcome && <span class="faint">{outcome.clusters}</span>}
      </button>
      {(isOffered ? offers : [])
        .toSorted((a, b) => a.clusters - b.clusters)
        .map(({ clusters, size, flags: wanted }) => (
          <button key={keyOf(wanted)} type="button" {...button(wanted)}>
            <strong>{counted(clusters, 'cluster')}</strong>{' '}
            {size && <span class="faint">at {brief(size)}</span>}
          </button>
        ))}
    </div>
  );
}
