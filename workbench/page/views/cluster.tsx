import { useState } from 'preact/hooks';
import { brief, counted } from '../../../src/cli/framework/messages.ts';
import type { Typed } from '../../call.ts';
import type { Outcome } from '../../engine/engine.ts';
import { type Job, useDisplay, useFlags, useOutcome } from '../hooks.ts';
import { ColumnPicker } from '../parts/column-picker.tsx';
import { Select, TextField } from '../parts/controls.tsx';
import { MoreOptions } from '../parts/more-options.tsx';
import { Picture } from '../parts/picture.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { Status } from '../parts/status.tsx';
import { labelOf, namesOf, type ViewProps } from './view.ts';

const METHODS = [
  ['mean-shift', 'Mean shift'],
  ['dbscan', 'DBSCAN'],
  ['hyperplane', 'Minimum-density hyperplane'],
] as const;

/** The panels of the command's figure. */
const [POINTS, CURVE] = [0, 1];

interface Candidate {
  bandwidth?: number;
  radius?: number;
  minPoints?: number;
  clusters: number;
}

export function ClusterView({ overview, input, callOf: anyCall }: ViewProps) {
  const own = overview.featureTable ? [] : overview.columns;
  const callOf = (given: Typed) => anyCall('cluster', { ...given, metadata: input.metadata?.name });
  const [flags, setFlags] = useFlags({ target: labelOf(own) });
  // The size that was clicked or typed. Without one, the method chooses.
  const [picked, setPicked] = useState<Typed>();
  const set = (changes: Typed) => {
    setFlags(changes);
    setPicked(undefined);
  };
  const hasScales = flags.method !== 'hyperplane';
  const { ref, display } = useDisplay();
  const automatic = useOutcome(
    'cluster scales',
    hasScales && display ? callOf(flags) : undefined,
    display && { ...display, height: 210, panel: CURVE },
  );
  // A size means something only for the method and the scaling that the candidates were found with.
  const {
    method = flags.method,
    geometry,
    scale,
    components,
  } = (automatic.stale ? {} : (automatic.value?.facts ?? {})) as Typed;
  const pick = (size: Typed | undefined) =>
    setPicked(
      size && {
        method,
        ...(geometry && geometry !== 'none' && { geometry }),
        scale: scale ?? flags.scale,
        ...(components && { components: String(components) }),
        ...size,
      },
    );
  const size = method === 'dbscan' ? 'radius' : 'bandwidth';

  const controls = (
    <>
      <Select
        label="Method"
        value={flags.method}
        options={METHODS}
        none="chosen from the data"
        onChange={(method) => set({ method })}
      />
      <TextField
        label={size === 'radius' ? 'Radius' : 'Bandwidth'}
        placeholder="chosen from the data"
        value={picked?.[size]}
        onChange={(value) =>
          pick(value === undefined ? undefined : { minPoints: picked?.minPoints, [size]: value })
        }
      />
      <Select
        label="Known labels"
        hint="The clusters are compared with them."
        value={flags.target}
        options={namesOf([...own, ...overview.metadata], ['number', 'category'])}
        none="none"
        onChange={(target) => set({ target })}
      />
      {own.length > 0 && (
        <ColumnPicker names={namesOf(own, ['number'], flags.target, flags.weights)} flags={flags} set={set} />
      )}
      <MoreOptions
        infos={overview.flags.cluster}
        except="method bandwidth radius target"
        flags={flags}
        set={set}
      />
    </>
  );
  const searching = hasScales && !picked && (!display || automatic.running || automatic.cancelled);
  return (
    <Layout
      about="Groups the rows by where they are dense, without being told how many groups. Click a candidate to see the rows at another scale."
      controls={controls}
    >
      <section
        class="card"
        aria-label="Scales"
        aria-busy={automatic.running || (hasScales && !display)}
        hidden={!hasScales || automatic.error !== undefined}
      >
        <div class="card-head">
          <h2>Candidate scales</h2>
          <Status job={automatic} />
        </div>
        <div ref={ref} data-faded={automatic.faded}>
          <Candidates job={automatic} picked={picked} onPick={pick} />
        </div>
      </section>
      <Result
        pane="cluster"
        title="Clusters"
        call={searching ? undefined : callOf({ ...flags, ...picked })}
        drawn={hasScales ? { panel: POINTS, height: 480 } : undefined}
      />
    </Layout>
  );
}

interface CandidatesProps {
  job: Job<Outcome>;
  picked: Typed | undefined;
  onPick(size: Typed | undefined): void;
}

/** The H(s) curve with a dot for each candidate, and the same as buttons. The first is the automatic choice. */
function Candidates({ job, picked, onPick }: CandidatesProps) {
  const candidates = ((job.value?.facts.candidates ?? []) as Candidate[]).map((candidate, k) => {
    const { radius, bandwidth = radius as number, minPoints, clusters } = candidate;
    const text = brief(bandwidth);
    const size =
      radius === undefined
        ? { bandwidth: text, maxClusters: String(clusters) }
        : { radius: text, minPoints: String(minPoints) };
    const isPicked = picked ? Object.entries(size).every(([key, value]) => picked[key] === value) : k === 0;
    return { text, clusters, isPicked, pick: () => job.stale || onPick(k === 0 ? undefined : size) };
  });
  function wire(svg: Element) {
    for (const [k, dot] of svg.querySelectorAll<SVGElement>('[aria-label="candidate"]').entries()) {
      dot.onclick = candidates[k]?.pick;
      dot.dataset.picked = String(candidates[k]?.isPicked);
    }
  }
  return (
    <>
      <Picture label="The H(s) curve" svg={job.value?.svg} onDrawn={wire} />
      <div class="candidates buttons">
        {candidates
          .toSorted((a, b) => Number(a.text) - Number(b.text))
          .map(({ text, clusters, isPicked, pick }, k) => (
            <button key={k} type="button" aria-pressed={isPicked} onClick={pick}>
              <strong>{counted(clusters, 'cluster')}</strong> <span class="faint">at {text}</span>
            </button>
          ))}
      </div>
    </>
  );
}
