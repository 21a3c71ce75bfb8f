import { KernelkitError } from '../../core/errors.ts';
import { compactCells } from '../../io/compact.ts';
import { choose, withTypes } from '../../schema/choose.ts';
import type { Field } from '../../schema/field.ts';
import type { Evidence } from '../../schema/infer.ts';
import { readingNotes } from '../../schema/notes.ts';
import { type Selection, type SelectOptions, select } from '../../schema/select.ts';
import { Sheet, stackSheets } from '../../schema/sheet.ts';
import { addTallies } from '../../schema/survey.ts';
import type { Context } from '../framework/context.ts';
import { counted } from '../framework/messages.ts';

/** A table is held in memory if it has no more cells than this, in no more batches. */
const HELD = { cells: 2_000_000, batches: 40 };
/** A larger one is kept from its first pass, if it then takes no more bytes than this. */
const KEPT_BYTES = 72_000_000;

/** The command's files, read as often as it needs in memory that does not grow with their rows. */
export interface Scan {
  /** The whole table, if it is small enough to be held. It is then also the only batch. */
  readonly whole: Selection | undefined;
  /** The number of rows, those left out included. Known after the first pass. */
  readonly rowCount: number;
  /**
   * One pass: gives each batch to `add`, with the state that `start` made. Should the end of a file show a
   * column's type to be other than its start suggested, the pass is made again from a new state.
   */
  fold<State>(start: () => State, add: (state: State, rows: Selection) => unknown): Promise<State>;
  /** The batches again, after {@link fold}. */
  batches(): AsyncGenerator<Selection>;
}

/**
 * Opens the command's files for streaming, and chooses columns as `context.select` does. A command that makes
 * several passes asks to `keep` what it can; the chosen columns then have their numbers, but not their text.
 *
 * @example await (await scan(context)).fold(createKdiSummary, (summary, rows) => summary.add(rows.data))
 */
export async function scan(context: Context, options: SelectOptions = {}, keep = false): Promise<Scan> {
  const read = await context.reopenable();
  const head: Sheet[] = [];
  let cells = 0;
  const rest = read()[Symbol.asyncIterator]();
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    head.push(next.value);
    cells += next.value.rowCount * next.value.fields.length;
    if (cells <= HELD.cells && head.length <= HELD.batches) continue;
    const guess = stackSheets(head).fields.map((field) => (isOpaque(field) ? undefined : field.evidence));
    // The first pass goes on from here.
    const passes = [resumed(head, rest)];
    return streamed(context, options, () => passes.pop() ?? read(), guess, keep);
  }
  const sheet = stackSheets(head);
  context.note(...sheet.notes);
  return held(context.select(sheet, options));
}

async function* resumed(head: Sheet[], rest: AsyncIterator<Sheet>): AsyncGenerator<Sheet> {
  while (head.length > 0) yield head.shift() as Sheet;
  yield* { [Symbol.asyncIterator]: () => rest };
}

function held(whole: Selection): Scan {
  return {
    whole,
    rowCount: whole.sheet.rowCount,
    async fold(start, add) {
      const state = start();
      await add(state, whole);
      return state;
    },
    async *batches() {
      yield whole;
    },
  };
}

function streamed(
  context: Context,
  options: SelectOptions,
  read: () => AsyncIterable<Sheet>,
  guess: Settled,
  keep: boolean,
): Scan {
  const { columns, exclude, target, types } = context.flags;
  const choice = { columns, exclude, target, types, ...options };
  let tallies = guess;
  let rowCount: number | undefined;
  let misjudged = false;

  let kept: Selection[] | undefined;

  async function* batches(): AsyncGenerator<Selection> {
    for await (const selection of kept ?? readAgain()) {
      context.rows = selection;
      yield selection;
    }
    context.rows = undefined;
  }

  async function* readAgain(): AsyncGenerator<Selection> {
    let [rows, leftOut, bytes] = [0, 0, 0];
    let keeping: Selection[] | undefined = keep ? [] : undefined;
    let seen: Settled | undefined;
    let last: Sheet | undefined;
    for await (const batch of read()) {
      context.note(...batch.notes);
      if (rowCount === undefined) {
        seen = guess.map((first, j) => {
          const [sum, field] = [seen?.[j], batch.fields[j]];
          return first && { ...first, ...(sum ? addTallies(sum, field.tally) : field.tally) };
        });
      }
      last = withTallies(batch, tallies);
      const lean = keeping && compacted(last, choice);
      const selection = select(lean?.sheet ?? last, choice);
      keeping?.push(selection);
      bytes += lean?.bytes ?? 0;
      if (bytes > KEPT_BYTES) [keeping, keep] = [undefined, false];
      rows += batch.rowCount;
      leftOut += selection.leftOut;
      yield selection;
    }
    rowCount ??= rows;
    if (rows !== rowCount)
      throw new KernelkitError('invalid-file', `${last?.source} changed while it was being read.`);
    misjudged = !!seen && !!last && verdicts(withTallies(last, seen)) !== verdicts(last);
    tallies = seen ?? tallies;
    if (misjudged || !last) return;
    kept = keeping;
    context.note(...readingNotes(choose(withTypes(last, types), choice).fields));
    if (!options.complete) return;
    context.report({ rowsLeftOut: leftOut });
    if (leftOut) context.note(`Left out ${leftOut} of ${counted(rows, 'row')}, for missing values.`);
  }

  return {
    whole: undefined,
    get rowCount() {
      return rowCount ?? Number.NaN;
    },
    async fold(start, add) {
      for (;;) {
        const state = start();
        for await (const rows of batches()) await add(state, rows);
        if (!misjudged) return state;
      }
    },
    batches,
  };
}

/** A batch in little room, with its chosen columns as bare numbers, and roughly its bytes. */
function compacted(sheet: Sheet, choice: SelectOptions): { sheet: Sheet; bytes: number } {
  const chosen = new Set(choose(withTypes(sheet, choice.types), choice).fields.map(({ name }) => name));
  const parts = sheet.fields.map((field) =>
    compactCells(field, !chosen.has(field.name) || !readsPlainly(field)),
  );
  const fields = sheet.fields.map((field, j) => field.with({ cells: parts[j].cells }));
  return { sheet: new Sheet(fields, sheet), bytes: parts.reduce((sum, { bytes }) => sum + bytes, 0) };
}

function withTallies(batch: Sheet, tallies: Settled): Sheet {
  return new Sheet(
    batch.fields.map((field, j) => field.with({ settled: tallies[j] })),
    batch,
  );
}

type Settled = readonly (Evidence | undefined)[];

/** A typed file's text is no number, whatever its cells say. */
const isOpaque = (field: Field) =>
  !field.mayBeNumber && (field.storage !== undefined || field.declared === 'other');

/** Whether a column's first numbers are its final ones, so that its text can be let go. */
const readsPlainly = (field: Field) =>
  field.type === 'number' && field.numbers() === field.cells.survey().numbers;

/** All that the choice of columns, and their values, depend on. */
function verdicts({ fields }: Sheet): string {
  return JSON.stringify(fields.map((field) => field.settled && [field.type, field.reading]));
}
