import { useState } from 'preact/hooks';
import { readingFlags } from '../../../src/cli/framework/flags.ts';
import { counted } from '../../../src/cli/framework/messages.ts';
import type { ColumnInfo, Overview } from '../../engine/overview.ts';
import { type Job, useGradually, useJob } from '../hooks.ts';
import { matching, SearchField, SHORT_LIST } from '../parts/checklist.tsx';
import { Select } from '../parts/controls.tsx';
import { Field, type Form } from '../parts/fields.tsx';
import { AddFiles, FileRoleControls } from '../parts/files.tsx';
import { Layout } from '../parts/result.tsx';
import { Status } from '../parts/status.tsx';
import { ExcerptTable, SummaryText } from '../parts/summary.tsx';
import { listOf, type Shared } from './view.ts';

const READING = Object.entries(readingFlags).map(([key, flag]) => ({ key, ...flag }));
const TYPES = ['number', 'category', 'date', 'identifier'];

/** The files as they were read, and the options that settle how. */
export function OverviewView({ overview, ...shared }: Shared & { overview: Job<Overview> }) {
  const [flags, set] = shared.settings('reading');
  const form = { infos: READING, flags, set };
  const table = shared.files.table as string;
  const isWorkbook = /\.xls[xm]$/i.test(table);
  const sheets = useJob(isWorkbook ? table : undefined, (engine) => engine.sheets(table));
  const value = overview.cancelled ? undefined : overview.value;
  const controls = (
    <>
      <FileRoleControls {...shared} />
      <AddFiles {...shared} roles={['metadata', 'taxonomy', 'rows']} />
      {(isWorkbook || flags.sheet) && (
        <Select
          label="Sheet"
          flag="sheet"
          value={flags.sheet}
          options={(!sheets.stale && sheets.value) || []}
          none="auto"
          onChange={(sheet) => set({ sheet })}
        />
      )}
      <details class="more" {...(overview.error !== undefined && { open: true })}>
        <summary>Reading options</summary>
        <div class="fields">
          {READING.filter(({ key }) => key !== 'sheet').map(({ key }) => (
            <Field key={key} form={form} name={key} />
          ))}
        </div>
      </details>
    </>
  );
  return (
    <Layout
      about="Check that each column was read as you meant it, then choose a job above."
      controls={controls}
    >
      <section class="card" aria-label="Columns" aria-busy={overview.running || sheets.running}>
        <div class="card-head">
          <h2>
            {value
              ? `${counted(value.excerpt.rowCount, 'row')}, ${counted(value.excerpt.columnCount, 'column')}`
              : table}
          </h2>
          {overview.error === undefined && <Status job={overview} doing="Reading" />}
        </div>
        {overview.error !== undefined && <Status job={overview} />}
        {value && (
          <div class="card-body" data-faded={overview.faded}>
            <SummaryText notes={[...value.notes, ...remarksOn(value)]} />
            <ColumnTable columns={value.columns} form={form} />
            <ExcerptTable title="First rows" excerpt={value.excerpt} />
          </div>
        )}
      </section>
      {value && value.metadata.length > 0 && (
        <section class="card" aria-label="Metadata">
          <h2 class="card-head">Metadata</h2>
          <div class="card-body">
            <ColumnTable columns={value.metadata} form={form} />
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
      `This list shows ${columns.length} columns, from both ends. Methods use them all.`,
  ].filter((remark) => remark !== false);
}

/** A column's type, which can be changed. The flag is a list of `name=type`. */
function TypeSelect({
  column: { name, type },
  form,
  tabIndex,
}: {
  column: ColumnInfo;
  form: Form;
  tabIndex: number;
}) {
  const pairs = listOf(form.flags.types);
  const given = TYPES.find((each) => pairs.includes(`${name}=${each}`));
  const others = pairs.filter((pair) => pair !== `${name}=${given}`);
  return (
    <select
      aria-label={`Type of ${name}`}
      data-type={given ?? type}
      tabIndex={tabIndex}
      value={given ?? ''}
      onChange={({ currentTarget: { value } }) =>
        form.set({ types: value ? [...others, `${name}=${value}`] : others })
      }
    >
      <option value="">{given ? 'auto' : `auto: ${type}`}</option>
      {TYPES.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
}

/** The Tab key reaches the types of the first few columns, and the search brings any other among them. */
function ColumnTable({ columns: all, form }: { columns: readonly ColumnInfo[]; form: Form }) {
  const [search, setSearch] = useState('');
  const columns = useGradually(all.filter(({ name }) => matching(search)(name)));
  return (
    <div class="column-table" data-flag="types">
      {all.length > SHORT_LIST && <SearchField value={search} onInput={setSearch} />}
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
            {columns.map(({ name, missing, shape, values }, k) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>
                  <TypeSelect column={columns[k]} form={form} tabIndex={k < SHORT_LIST ? 0 : -1} />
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
    </div>
  );
}
