// A table in batches, read as it would be if it were held whole.
import { KernelkitError } from '../core/errors.ts';
import type { Cells } from './cells.ts';
import { choose, withTypes } from './choose.ts';
import type { Field } from './field.ts';
import { type Evidence, withTally } from './infer.ts';
import { readingNotes } from './notes.ts';
import { countTexts, findRespellings } from './respell.ts';
import { type Selection, type SelectOptions, select } from './select.ts';
import { type Batches, Sheet, stackSheets } from './sheet.ts';
import { addTallies, SAMPLED_IN_PART, type Tally } from './survey.ts';

/** A table is held in memory if it has no more cells than this, in no more batches. */
const HELD = { cells: 2_000_000, batches: 40 };
/** A larger one is kept from its first pass, if it then takes no more bytes than this. */
const KEPT_BYTES = 72_000_000;

/** The chosen columns of a table, read as often as needed in memory that does not grow with the rows. */
export interface Scan {
  /** The whole table, if it is small enough to be held. It is then also the only batch. */
  readonly whole: Selection | undefined;
  /** The batch that was given last. After a pass, its `schema`, `decisions` and `unused` are the whole table's. */
  readonly last: Selection;
  /** The number of rows, those left out included. Known after the first pass. */
  readonly rowCount: number;
  readonly leftOut: number;
  /** Sentences about how the table was read, and about the rows that were left out. Known after the first pass. */
  readonly notes: readonly string[];
  /** Sentences about labels that look alike, but are kept apart. Known after the first pass. */
  readonly warnings: readonly string[];
  /**
   * One pass: gives each batch to `add`, with the state that `start` made. Should the end of a file show a
   * column's type or reading to be other than its start suggested, the pass is made again from a new state.
   */
  fold<State>(start: () => State, add: (state: State, rows: Selection) => unknown): Promise<State>;
  /** The batches again, after {@link fold}. */
  batches(): AsyncGenerator<Selection>;
}

export interface ScanHooks {
  /** Gives a column's cells in little room, so that a table can be kept from its first pass. */
  compact?(field: Field, asTyped: boolean): { cells: Cells; bytes: number };
  /** Is told which batch is in use, if any, so that an error's row can be placed. */
  onBatch?(rows: Selection | undefined): void;
  /** Is told when a pass is over. */
  onPass?(scan: Scan): void;
}

/**
 * Chooses columns as `select` does, from a table that `read` gives anew, in batches, each time it is called.
 *
 * @example await (await scan(() => readFileBatches(path))).fold(createKdiSummary, (summary, rows) => summary.add(rows.data))
 */
export async function scan(
  read: () => Batches,
  options: SelectOptions = {},
  hooks: ScanHooks = {},
): Promise<Scan> {
  const head: Sheet[] = [];
  let cells = 0;
  const rest = resumed([], read());
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    head.push(next.value);
    cells += next.value.rowCount * next.value.fields.length;
    if (cells <= HELD.cells && head.length <= HELD.batches) continue;
    const guess = guessFrom(stackSheets(head), options);
    // The first pass goes on from here.
    const passes = [resumed(head, rest)];
    return streamed(() => passes.pop() ?? read(), guess, options, hooks);
  }
  return scanOf(select(stackSheets(head), options), hooks);
}

function guessFrom(head: Sheet, { roles = [] }: SelectOptions): Settled {
  const groups = roles.map((role) => typeof role === 'string' && head.field(role));
  return head.fields.map((field) =>
    isOpaque(field) && !groups.includes(field) ? undefined : field.evidence,
  );
}

async function* resumed(head: Sheet[], rest: Batches): AsyncGenerator<Sheet> {
  while (head.length > 0) yield head.shift() as Sheet;
  yield* rest;
}

/** The scan of a table that is in memory. */
function scanOf(whole: Selection, { onBatch, onPass }: ScanHooks = {}): Scan {
  onBatch?.(whole);
  return {
    whole,
    last: whole,
    rowCount: whole.sheet.rowCount,
    leftOut: whole.leftOut,
    get notes() {
      return [...whole.sheet.notes, ...whole.notes];
    },
    get warnings() {
      return whole.warnings;
    },
    async fold(start, add) {
      const state = start();
      await add(state, whole);
      onPass?.(this);
      return state;
    },
    async *batches() {
      yield whole;
    },
  };
}

/** What each column shows, unless it need not be looked at. */
type Settled = readonly (Evidence | undefined)[];

function streamed(read: () => Batches, guess: Settled, options: SelectOptions, hooks: ScanHooks): Scan {
  let { compact } = hooks;
  let settled = guess;
  const notes = new Set<string>();
  let kept: Selection[] | undefined;

  const stream = {
    whole: undefined,
    last: undefined as unknown as Selection,
    rowCount: Number.NaN,
    leftOut: 0,
    notes: [] as string[],
    warnings: [] as string[],
    async fold<State>(start: () => State, add: (state: State, rows: Selection) => unknown): Promise<State> {
      for (;;) {
        const [state, before] = [start(), settled];
        for await (const rows of stream.batches()) await add(state, rows);
        if (
          before === settled ||
          schemaKey(stream.last.sheet, before) === schemaKey(stream.last.sheet, settled)
        ) {
          hooks.onPass?.(stream);
          return state;
        }
        kept = undefined;
      }
    },
    async *batches(): AsyncGenerator<Selection> {
      for await (stream.last of kept ?? readAgain()) {
        hooks.onBatch?.(stream.last);
        yield stream.last;
      }
      hooks.onBatch?.(undefined);
    },
  };

  async function* readAgain(): AsyncGenerator<Selection> {
    const first = Number.isNaN(stream.rowCount);
    const totals = createTotals(guess, options, notes);
    let [rows, leftOut, bytes] = [0, 0, 0];
    let keeping: Selection[] = [];
    for await (const batch of read()) {
      const typed = withTypes(settle(batch, settled), options.types);
      const chosen = new Set(choose(typed, options).fields);
      if (first) totals.add(typed, chosen);
      const fields = typed.fields.map((field) => {
        const lean = compact?.(field, !chosen.has(field) || !readsPlainly(field));
        bytes += lean?.bytes ?? 0;
        return lean ? field.with({ cells: lean.cells }) : field;
      });
      const selection = select(new Sheet(fields, batch), options);
      if (bytes > KEPT_BYTES) [keeping, compact] = [[], undefined];
      if (compact) keeping.push(selection);
      rows += batch.rowCount;
      leftOut += selection.leftOut;
      for (const note of batch.notes) notes.add(note);
      yield selection;
    }
    const { sheet } = stream.last;
    if (!first && rows !== stream.rowCount)
      throw new KernelkitError('invalid-file', `${sheet.source} changed while it was being read.`);
    if (first) settled = totals.settled(sheet);
    kept = compact && keeping;
    const { fields } = choose(settle(sheet, settled), options);
    const spellings = settled.flatMap((each) => each?.spellings ?? []);
    stream.notes = [...notes, ...readingNotes(fields), ...spellings.flatMap((each) => each.notes)];
    if (leftOut) stream.notes.push(`Left out ${leftOut} of ${rows} rows, for missing values.`);
    Object.assign(stream, { rowCount: rows, leftOut, warnings: spellings.flatMap((each) => each.warnings) });
  }

  return stream;
}

/** Adds up what the batches show of each column, and counts the labels of those that have a role. */
function createTotals(guess: Settled, { roles = [] }: SelectOptions, notes: Set<string>) {
  const tallies: Tally[] = [];
  const labels: Map<string, number>[] = [];
  return {
    add(batch: Sheet, chosen: Set<Field>): void {
      const groups = roles.map((role) => typeof role === 'string' && batch.field(role));
      for (const [j, field] of batch.fields.entries()) {
        if (groups.includes(field) && field.type === 'category') {
          labels[j] = countTexts(field.texts(), labels[j]);
          for (const note of readingNotes([], [field])) notes.add(note);
        }
        if (!guess[j]) continue;
        const tally = chosen.has(field) ? field.cells.survey().tally : field.cells.tally(SAMPLED_IN_PART);
        tallies[j] = tallies[j] ? addTallies(tallies[j], tally) : tally;
      }
    },
    settled: ({ names }: Sheet): Settled =>
      guess.map(
        (first, j) =>
          first && {
            ...withTally(first, tallies[j]),
            spellings: findRespellings(names[j], labels[j] ?? new Map()),
          },
      ),
  };
}

function settle(batch: Sheet, settled: Settled): Sheet {
  return new Sheet(
    batch.fields.map((field, j) => field.with({ settled: settled[j] })),
    batch,
  );
}

/** A typed file's text is no number, whatever its cells say. */
const isOpaque = (field: Field) =>
  !field.mayBeNumber && (field.storage !== undefined || field.declared === 'other');

/** Whether a column's first numbers are its final ones, so that its text can be let go. */
const readsPlainly = (field: Field) =>
  field.type === 'number' && field.numbers() === field.cells.survey().numbers;

/** All that the choice of columns and their values depend on, as text to compare. */
function schemaKey(batch: Sheet, settled: Settled): string {
  const keyOf = (field: Field) => [
    field.type,
    field.reading,
    [...(field.settled?.spellings?.respellings ?? [])],
  ];
  return JSON.stringify(settle(batch, settled).fields.map((field) => field.settled && keyOf(field)));
}
