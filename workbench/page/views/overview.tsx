import { readingFlags } from '../../../src/cli/framework/flags.ts';
import { counted } from '../../../src/cli/framework/messages.ts';
import type { ColumnInfo, Overview } from '../../engine/overview.ts';
import type { Job } from '../hooks.ts';
import { MetadataControl } from '../parts/metadata.tsx';
import { FlagFields } from '../parts/more-options.tsx';
import { Layout } from '../parts/result.tsx';
import { Status } from '../parts/status.tsx';
import { ExcerptTable, SummaryText } from '../parts/summary.tsx';
import type { ViewProps } from './view.ts';

const READING = Object.entries(readingFlags).map(([key, flag]) => ({ key, ...flag }));

/** The table as it was read, and the options that settle how. */
export function OverviewView({
  input,
  onChange,
  overview,
}: Pick<ViewProps, 'input' | 'onChange'> & { overview: Job<Overview> }) {
  const value = overview.stale ? undefined : overview.value;
  const controls = (
    <>
      <MetadataControl input={input} onChange={onChange} />
      <details class="more" {...(overview.error !== undefined && { open: true })}>
        <summary>Reading options</summary>
        <FlagFields
          infos={READING}
          flags={input.reading}
          set={(changes) => onChange({ ...input, reading: { ...input.reading, ...changes } })}
        />
      </details>
    </>
  );
  return (
    <Layout
      about="Check that each column was read as you meant it, then choose a job above."
      controls={controls}
    >
      <section class="card" aria-label="Columns" aria-busy={overview.running}>
        <div class="card-head">
          <h2>
            {value
              ? `${counted(value.excerpt.rowCount, 'row')}, ${counted(value.excerpt.columnCount, 'column')}`
              : input.table.name}
          </h2>
          {overview.error === undefined && <Status job={overview} doing="Reading" />}
        </div>
        {overview.error !== undefined && <Status job={overview} />}
        {value && (
          <div class="card-body">
            <SummaryText notes={[...value.notes, ...remarksOn(value)]} />
            <ColumnTable columns={value.columns} />
            <ExcerptTable title="First rows" excerpt={value.excerpt} />
          </div>
        )}
      </section>
      {value && value.metadata.length > 0 && (
        <section class="card" aria-label="Metadata">
          <h2 class="card-head">Metadata</h2>
          <div class="card-body">
            <ColumnTable columns={value.metadata} />
          </div>
        </section>
      )}
    </Layout>
  );
}

function remarksOn({ featureTable, columns, excerpt }: Overview): string[] {
  return [
    featureTable &&
      'This table has a row for each feature. Compositions and Classify turn it into a row for each sample.',
    columns.length < excerpt.columnCount &&
      `Lists show ${columns.length} columns, from both ends. Methods use them all.`,
  ].filter((remark) => remark !== false);
}

function ColumnTable({ columns }: { columns: readonly ColumnInfo[] }) {
  return (
    <div class="scroller tall">
      <table>
        <thead>
          <tr>
            <th scope="col">Column</th>
            <th scope="col">Type</th>
            <th scope="col" data-numeric>
              Missing
            </th>
            <th scope="col">Shape</th>
            <th scope="col">Values</th>
          </tr>
        </thead>
        <tbody>
          {columns.map(({ name, type, missing, shape, values }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>
                <span class="badge" data-type={type}>
                  {type}
                </span>
              </td>
              <td data-numeric class={missing ? 'warning' : 'faint'}>
                {missing.toLocaleString('en')}
              </td>
              <td>
                {shape && (
                  <svg
                    class="sketch"
                    viewBox={`0 0 ${shape.length - 1} 1`}
                    preserveAspectRatio="none"
                    aria-hidden="true"
                  >
                    <path
                      d={`M0,1${shape.map((height, i) => `L${i},${(1 - height).toFixed(2)}`).join('')}V1`}
                    />
                  </svg>
                )}
              </td>
              <td>{values}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
