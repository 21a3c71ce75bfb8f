import { useState } from 'preact/hooks';
import type { Typed } from '../../call.ts';
import { useFlags } from '../hooks.ts';
import { ColumnPicker } from '../parts/column-picker.tsx';
import { Select, Slider } from '../parts/controls.tsx';
import { MetadataControl } from '../parts/metadata.tsx';
import { MoreOptions } from '../parts/more-options.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { groupingsOf, labelOf, namesOf, type ViewProps } from './view.ts';

const POWERS = Array.from({ length: 20 }, (_, i) => String((i + 1) / 20));
const GEOMETRIES = [
  { geometry: 'radial', title: 'Radial' },
  { geometry: 'clr', title: 'Centred log-ratio' },
];

export function CompositionsView({ overview, input, onChange, callOf }: ViewProps) {
  const own = overview.featureTable ? [] : overview.columns;
  const about = [...overview.metadata, ...own];
  const [power, setPower] = useState('1');
  const [flags, set] = useFlags({ target: groupingsOf(overview.metadata)[0] ?? labelOf(own) });
  const { ordinate, test } = overview.flags;
  /** A call with those of the view's flags that its command and geometry take. */
  function callFor(command: 'ordinate' | 'test', geometry: string) {
    const all: Typed = {
      ...flags,
      geometry,
      ...(geometry === 'radial' && { power: power === '1' ? undefined : power, zeros: undefined }),
    };
    const taken = Object.entries(all).filter(([name]) =>
      overview.flags[command].some(({ key }) => key === name),
    );
    return callOf(command, { metadata: input.metadata?.name, ...Object.fromEntries(taken) });
  }

  const controls = (
    <>
      <MetadataControl input={input} onChange={onChange} />
      <Select
        label="Colour by, and test"
        value={flags.target}
        options={namesOf(about, ['category', 'number'])}
        none="none"
        onChange={(target) => set({ target })}
      />
      {flags.target && (
        <Select
          label="Repeated samples of"
          hint="A subject or a cage, if samples share one (--blocks)."
          value={flags.blocks}
          options={namesOf(about, ['identifier', 'category'], flags.target)}
          none="by its name"
          onChange={(blocks) => set({ blocks })}
        />
      )}
      <Slider
        label="Radial power"
        stops={POWERS}
        value={power}
        ends={['rare parts count', 'plain map']}
        onChange={setPower}
      />
      {own.length > 0 && (
        <ColumnPicker label="Parts" names={namesOf(own, ['number'], flags.target)} flags={flags} set={set} />
      )}
      <MoreOptions
        infos={[...new Map([...ordinate, ...test].map((info) => [info.key, info])).values()]}
        except="target color blocks geometry power scale"
        flags={flags}
        set={set}
      />
    </>
  );
  return (
    <Layout
      about="Places samples of counts or shares on a map. The radial map keeps zeros; log-ratios must replace them."
      controls={controls}
    >
      <div class="pair">
        {GEOMETRIES.map(({ geometry, title }) => (
          <Result
            key={geometry}
            pane={`ordinate ${geometry}`}
            title={title}
            compact
            // The bars of the second panel need more width. The summary names the same taxa.
            drawn={{ panel: 0 }}
            call={callFor('ordinate', geometry)}
          />
        ))}
        {flags.target &&
          GEOMETRIES.map(({ geometry, title }) => (
            <Result
              key={`test ${geometry}`}
              pane={`test ${geometry}`}
              title={`${title}: test`}
              drawn={false}
              call={callFor('test', geometry)}
            />
          ))}
      </div>
    </Layout>
  );
}
