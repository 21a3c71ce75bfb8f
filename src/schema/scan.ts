// A table in batches, read as it would be if it were held whole.
import { concatenate } from '../core/arrays.ts';
import { KernelkitError } from '../core/errors.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { type Table, tableLike } from '../core/table.ts';
import type { Cells } from './cells.ts';
import { choose, withTypes } from './choose.ts';
import type { Field } from './field.ts';
import { type Evidence, withTally } from './infer.ts';
import { readingNotes } from './notes.ts';
import { type Selection, type SelectOptions, select } from './select.ts';
import { type Batches, Sheet, stackSheets } from './sheet.ts';
import { addTallies, type Tally } from './survey.ts';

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
export async function scan(read: () => Batches, options: SelectOptions = {}, hooks: ScanHooks = {}): Promise<Scan> {
  const head: Sheet[] = [];
  let cells = 0;
  const rest = resumed([], read());
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    head.push(next.value);
    cells += next.value.rowCount * next.value.fields.length;
    if (cells <= HELD.cells && head.length <= HELD.batches) continue;
    const guess = stackSheets(head).fields.map((field) => (isOpaque(field) ? undefined : field.evidence));
    // The first pass goes on from here.
    const passes = [resumed(head, rest)];
    return new Stream(() => passes.pop() ?? read(), guess, options, hooks);
  }
  return scanOf(select(stackSheets(head), options), hooks);
}

async function* resumed(head: Sheet[], rest: Batches): AsyncGenerator<Sheet> {
  while (head.length > 0) yield head.shift() as Sheet;
  yield* rest;
}

/** The scan of a table that is in memory. */
export function scanOf(whole: Selection, { onBatch, onPass }: ScanHooks = {}): Scan {
  onBatch?.(whole);
  return {
    whole,
    last: whole,
    rowCount: whole.sheet.rowCount,
    leftOut: whole.leftOut,
    get notes() {
      return [...whole.sheet.notes, ...whole.notes];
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

class Stream implements Scan {
  readonly whole = undefined;
  declare last: Selection;
  rowCount = Number.NaN;
  leftOut = 0;
  notes: string[] = [];
  #kept: Selection[] | undefined;
  #compact: ScanHooks['compact'];

  constructor(
    private readonly read: () => Batches,
    private settled: Settled,
    private readonly options: SelectOptions,
    private readonly hooks: ScanHooks,
  ) {
    this.#compact = hooks.compact;
  }

  async fold<State>(start: () => State, add: (state: State, rows: Selection) => unknown): Promise<State> {
    for (;;) {
      const [state, before] = [start(), this.settled];
      for await (const rows of this.batches()) await add(state, rows);
      const { sheet } = this.last;
      if (before === this.settled || verdicts(settle(sheet, before)) === verdicts(settle(sheet, this.settled))) {
        this.hooks.onPass?.(this);
        return state;
      }
      this.#kept = undefined;
    }
  }

  async *batches(): AsyncGenerator<Selection> {
    for await (this.last of this.#kept ?? this.readAgain()) {
      this.hooks.onBatch?.(this.last);
      yield this.last;
    }
    this.hooks.onBatch?.(undefined);
  }

  private async *readAgain(): AsyncGenerator<Selection> {
    const first = Number.isNaN(this.rowCount);
    const [notes, tallies] = [new Set<string>(), [] as Tally[]];
    let [rows, leftOut, bytes] = [0, 0, 0];
    let kept: Selection[] = [];
    for await (const batch of this.read()) {
      const typed = withTypes(settle(batch, this.settled), this.options.types);
      const chosen = new Set(choose(typed, this.options).fields);
      for (const [j, field] of first ? typed.fields.entries() : []) {
        if (!this.settled[j]) continue;
        const tally = chosen.has(field) ? field.cells.survey().tally : field.cells.tally();
        tallies[j] = tallies[j] ? addTallies(tallies[j], tally) : tally;
      }
      const fields = typed.fields.map((field) => {
        const lean = this.#compact?.(field, !chosen.has(field) || !readsPlainly(field));
        bytes += lean?.bytes ?? 0;
        return lean ? field.with({ cells: lean.cells }) : field;
      });
      const selection = select(new Sheet(fields, batch), this.options);
      if (bytes > KEPT_BYTES) [kept, this.#compact] = [[], undefined];
      if (this.#compact) kept.push(selection);
      rows += batch.rowCount;
      leftOut += selection.leftOut;
      for (const note of batch.notes) notes.add(note);
      yield selection;
    }
    const { sheet } = this.last;
    if (!first && rows !== this.rowCount)
      throw new KernelkitError('invalid-file', `${sheet.source} changed while it was being read.`);
    if (first) this.settled = this.settled.map((guess, j) => guess && withTally(guess, tallies[j]));
    this.#kept = this.#compact && kept;
    [this.rowCount, this.leftOut] = [rows, leftOut];
    this.notes = [...notes, ...readingNotes(choose(settle(sheet, this.settled), this.options).fields)];
    if (leftOut) this.notes.push(`Left out ${leftOut} of ${rows} rows, for missing values.`);
  }
}

function settle(batch: Sheet, settled: Settled): Sheet {
  return new Sheet(
    batch.fields.map((field, j) => field.with({ settled: settled[j] })),
    batch,
  );
}

/** A typed file's text is no number, whatever its cells say. */
const isOpaque = (field: Field) => !field.mayBeNumber && (field.storage !== undefined || field.declared === 'other');

/** Whether a column's first numbers are its final ones, so that its text can be let go. */
const readsPlainly = (field: Field) => field.type === 'number' && field.numbers() === field.cells.survey().numbers;

/** All that the choice of columns, and their values, depend on. */
function verdicts({ fields }: Sheet): string {
  return JSON.stringify(fields.map((field) => field.settled && [field.type, field.reading]));
}

/** Tables with the same columns, one below the other. */
export function stackTables(tables: readonly Table[]): Table {
  const [first] = tables;
  if (tables.length === 1) return first;
  const columns = first.names.map((_, j) => concatenate(tables.map((table) => table.columns[j])));
  return tableLike(first, columns, first.schema);
}

/** The chosen numbers of every row. */
export async function gatherScan(input: Scan): Promise<Table> {
  return stackTables(await input.fold<Table[]>(Array, (all, rows) => all.push(rows.data)));
}

/** What `take` gives of each batch's share of the rows that `sampleRows` would draw from the whole table. */
export async function sampleScan<Part>(
  input: Scan,
  most: number,
  seed: number | undefined,
  take: (batch: Selection, rows: Int32Array) => Part,
): Promise<Part[]> {
  if (Number.isNaN(input.rowCount)) await input.fold(Object, () => {});
  const drawn = sampleRows(input.rowCount - input.leftOut, most, seed);
  const parts: Part[] = [];
  let [next, start] = [0, 0];
  for await (const batch of input.batches()) {
    const from = next;
    while (drawn[next] < start + batch.rows.length) next++;
    parts.push(take(batch, drawn.subarray(from, next).map((row) => row - start)));
    start += batch.rows.length;
  }
  return parts;
}
