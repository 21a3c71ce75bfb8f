import type { Summary } from '../../../src/cli/framework/context.ts';
import { counted } from '../../../src/cli/framework/messages.ts';
import type { Excerpt } from '../../engine/excerpt.ts';
import { toBlocks } from './blocks.ts';
import { Message } from './message.tsx';

interface SummaryProps extends Partial<Record<keyof Omit<Summary, 'facts'>, readonly string[]>> {
  /** The row of its table to mark as the best. */
  best?: number;
}

/** What the command prints for people, with its lined-up text as tables. */
export function SummaryText({ lines = [], notes = [], warnings = [], best }: SummaryProps) {
  return (
    <div class="summary">
      {warnings.map((warning) => (
        <Message key={warning} kind="warning" text={warning} />
      ))}
      {toBlocks(lines).map((block, k) =>
        typeof block === 'string' ? (
          <p key={k}>{block}</p>
        ) : (
          <Grid key={k} names={block[0]} rows={block.slice(1)} best={best} />
        ),
      )}
      {notes.map((note) => (
        <Message key={note} kind="note" text={note} />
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

interface GridProps extends Pick<Excerpt, 'names' | 'rows'> {
  numeric?: boolean[];
  best?: number;
}

function Grid({ names, rows, numeric = [], best }: GridProps) {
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
            <tr key={i} data-best={i === best || undefined}>
              {row.map((cell, j) => (
                <td key={j} data-numeric={numeric[j]}>
                  {cell}
                  {i === best && j === 0 && (
                    <span class="badge" title="The lowest held-out RMSE or log loss">
                      best
                    </span>
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
