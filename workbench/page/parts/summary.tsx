import type { Summary } from '../../../src/cli/framework/context.ts';
import { counted } from '../../../src/cli/framework/messages.ts';
import type { Excerpt } from '../../engine/overview.ts';
import { toBlocks } from './blocks.ts';

/** What the command prints for people, with its lined-up text as tables. */
export function SummaryText({
  lines = [],
  notes = [],
  warnings = [],
}: Partial<Record<keyof Omit<Summary, 'facts'>, readonly string[]>>) {
  return (
    <div class="summary">
      {toBlocks(lines).map((block, k) =>
        typeof block === 'string' ? (
          <p key={k}>{block}</p>
        ) : (
          <Grid key={k} names={block[0]} rows={block.slice(1)} />
        ),
      )}
      {notes.map((note) => (
        <p key={note} class="hint">
          {note}
        </p>
      ))}
      {warnings.map((warning) => (
        <p key={warning} class="message warning">
          {warning}
        </p>
      ))}
    </div>
  );
}

/** The first rows of a table. */
export function ExcerptTable({ title, excerpt }: { title: string; excerpt: Excerpt }) {
  const { names, rows, rowCount, columnCount } = excerpt;
  const part = (shown: number, count: number, noun: string) =>
    `${shown < count ? `${shown} of ` : ''}${counted(count, noun)}`;
  return (
    <>
      <h3>
        {title}
        <span class="hint">
          {part(rows.length, rowCount, 'row')}, {part(names.length, columnCount, 'column')}
        </span>
      </h3>
      <Grid {...excerpt} />
    </>
  );
}

function Grid({ names, rows, numeric = [] }: Pick<Excerpt, 'names' | 'rows'> & { numeric?: boolean[] }) {
  return (
    <div class="scroller">
      <table>
        <thead>
          <tr>
            {names.map((name, j) => (
              <th key={j} scope="col" data-numeric={numeric[j]}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>
              {row.map((cell, j) => (
                <td key={j} data-numeric={numeric[j]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
