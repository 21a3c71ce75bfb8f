import type { Batches } from '../../schema/sheet.ts';
import { isClock } from '../../schema/storage.ts';
import { type Records, recordsTask } from '../text/encode.ts';
import { CELLS_AT_ONCE, NULL_BIT, type Run, rowsOf } from '../text/runs.ts';
import { type OutputGroup, typedGroups } from '../typed/output.ts';
import { timeWriter } from '../typed/show.ts';
import { encodeTexts, spansFrom, type Texts } from '../typed/texts.ts';
import { type BlockWorkers, resultsOf } from '../workers.ts';
import type { StoredJson } from './tokens.ts';

const KINDS = { numbers: 0, strings: 1, json: 2 };

/** A column as the routine takes it: the kind of its values, and those from a row on. */
interface Column {
  kind: number;
  run(start: number): Run;
}

/** Writes a record for each row: as JSON Lines, or else as one array. A value that comes from JSON keeps its text. */
export async function* writeJson(
  batches: Batches,
  lines: boolean,
  workers?: BlockWorkers,
): AsyncGenerator<Uint8Array> {
  let started = false;
  for await (const bytes of resultsOf(blocksOf(batches, lines), recordsTask, workers)) {
    // The comma before the first record gives way to the array's bracket.
    if (!lines && !started) bytes[0] = '['.charCodeAt(0);
    started = true;
    yield bytes;
  }
  if (!lines) yield new TextEncoder().encode(started ? '\n]\n' : '[]\n');
}

async function* blocksOf(batches: Batches, lines: boolean): AsyncGenerator<Records> {
  let joints: Texts | undefined;
  for await (const { columns, rowCount } of typedGroups<StoredJson>(batches, 'json')) {
    const keyOf = ({ name }: { name: string }, j: number) =>
      `${j ? ',' : lines ? '{' : ',\n{'}${JSON.stringify(name)}:`;
    joints ??= encodeTexts([...columns.map(keyOf), lines ? '}\n' : '}']);
    const readers = columns.map(toColumn);
    const step = Math.ceil(CELLS_AT_ONCE / columns.length);
    const kinds = Int32Array.from(readers, ({ kind }) => kind);
    for (let start = 0; start < rowCount; start += step) {
      const end = Math.min(start + step, rowCount);
      const runs = readers.map(({ run }) => run(start));
      yield { rows: rowsOf(runs, end - start), kinds, joints };
    }
  }
}

function toColumn(column: OutputGroup<StoredJson>['columns'][number]): Column {
  if (column.stored) return { kind: KINDS.json, run: (start) => spansFrom(column.stored, start) };
  const { storage, values, gaps } = column;
  const timed = storage === 'date' || isClock(storage);
  if (values instanceof Float64Array && !timed && storage !== 'boolean')
    return { kind: KINDS.numbers, run: (start) => values.subarray(start) };
  const textOf = timed ? timeWriter(storage) : storage === 'boolean' ? Boolean : String;
  const { bytes, offsets } =
    'bytes' in values
      ? values
      : encodeTexts(
          Array.from(values as ArrayLike<number | bigint>, (value, row) =>
            gaps?.[row] ? '' : String(textOf(value)),
          ),
        );
  const strings = timed || storage === 'string';
  const ends = strings && gaps ? offsets.map((end, i) => (gaps[i - 1] ? end | NULL_BIT : end)) : offsets;
  return {
    kind: strings ? KINDS.strings : KINDS.json,
    run: (start) => spansFrom({ bytes, offsets: ends }, start),
  };
}
