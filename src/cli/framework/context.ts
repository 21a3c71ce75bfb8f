import { isFeatureTable } from '../../composition/features.ts';
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import type { Plan } from '../../core/plan.ts';
import type { Contents, Writable } from '../../io/node/outputs.ts';
import type { ReadOptions } from '../../io/options.ts';
import { collectBatches } from '../../io/read.ts';
import type { Source } from '../../io/source.ts';
import { decimalCommaWarnings } from '../../io/text/write-delimited.ts';
import { formatFor, type OutputFormat } from '../../io/write.ts';
import { type Selection, type SelectOptions, select } from '../../schema/select.ts';
import { Sheet } from '../../schema/sheet.ts';
import type { ModelOf } from '../../workflow/save.ts';
import type { Flags, shared, Values } from './flags.ts';
import type { Drawing, Host } from './host.ts';
import { withFlagNames, withPlace } from './messages.ts';

/** V8 reserves 10 GB of addresses for each WebAssembly memory, however little of it is used. */
const NO_ADDRESSES =
  'WebAssembly could not reserve its memory. Under a limit on addresses, such as ulimit -v, set NODE_OPTIONS=--disable-wasm-trap-handler.';

/** The flags that the framework itself acts on. */
export type Common = Values<typeof shared> & { output?: string; format?: OutputFormat; json?: boolean };

export interface Invocation {
  files: string[];
  options: object;
  flags: object;
  reading: ReadOptions;
  /** The key of every flag that the command takes. */
  keys: string[];
}

/** What a command has to say: `facts` for scripts, and sentences for people. */
export interface Summary {
  facts: Record<string, unknown>;
  lines: string[];
  notes: string[];
  warnings: string[];
}

/** What a command is given: its arguments, and the ways to read, write and report. */
export class Context<Options extends Flags = Flags, Own extends Flags = Flags> {
  /** The arguments that are not flags. */
  readonly files: readonly string[];
  /** The library options that were given, ready to pass on. */
  readonly options: Values<Options>;
  readonly flags: Values<Own> & Common;
  /** The flags that settle how files are read. */
  readonly reading: ReadOptions;
  /** What turns the rows that errors name into lines of a file. {@link select} sets it. */
  rows: { place(row: number): string } | undefined;

  readonly #keys: string[];
  readonly #host: Host;
  readonly #lines: string[] = [];
  readonly #notes = new Set<string>();
  readonly #warnings = new Set<string>();
  readonly #facts = {};

  constructor({ files, options, flags, reading, keys }: Invocation, host: Host) {
    this.files = files;
    this.options = options;
    this.flags = flags;
    this.reading = reading;
    this.#keys = keys;
    this.#host = host;
  }

  /** Reads files into memory as one table; by default, the command's arguments. */
  async read(paths: string | readonly string[] = this.files): Promise<Sheet> {
    const sheet = await collectBatches(this.#host.readBatches([paths].flat(), this.reading));
    this.note(...sheet.notes);
    return sheet;
  }

  /** Reads files a batch of rows at a time, once. */
  async *batches(paths: string | readonly string[] = this.files): AsyncGenerator<Sheet> {
    for await (const batch of this.#host.readBatches([paths].flat(), this.reading)) {
      this.note(...batch.notes);
      this.rows = batch;
      yield batch;
    }
  }

  /** Opens the command's files to be read in batches more than once. */
  reopenable(): Promise<() => AsyncIterable<Sheet>> {
    return this.#host.reopenable(this.files, this.reading);
  }

  /** A file in a format of the command's own, to be read in parts. */
  open(path: string): Source {
    return this.#host.open(path);
  }

  /** The whole contents of a file in a format of the command's own. */
  readBytes(path: string): Promise<Uint8Array> {
    return this.#host.readBytes(path);
  }

  /** What `parse` makes of a whole file. Its errors are made to name the file. */
  async decode<Result>(path: string, parse: (bytes: Uint8Array) => Result): Promise<Result> {
    const bytes = await this.#host.readBytes(path);
    try {
      return parse(bytes);
    } catch (error) {
      throw error instanceof KernelkitError
        ? new KernelkitError(error.code, `${path}: ${error.message}`)
        : error;
    }
  }

  /** A model that a command or the library saved. */
  async readModel(path: string): Promise<ModelOf> {
    const { loadModel } = await import('../../workflow/save.ts');
    return this.decode(path, (bytes) => loadModel(new TextDecoder().decode(bytes)));
  }

  /** Chooses columns by `--columns`, `--exclude` and `--target`, and reports any rows that are left out. */
  select(sheet: Sheet, options: SelectOptions = {}): Selection {
    const { columns, exclude, target, types } = this.flags;
    const selection = select(sheet, { columns, exclude, target, types, ...options });
    if (selection.leftOut > 0 && selection.rows.length === 0)
      throw new KernelkitError(
        'insufficient-data',
        `${selection.notes.at(-1)} Fill them in, or use other columns.`,
      );
    if (isFeatureTable(sheet))
      this.note(`Took ${sheet.source} as it is laid out: each column is a sample, and each row a feature.`);
    this.note(...selection.notes);
    this.warn(...selection.warnings);
    if (options.complete) this.report({ rowsLeftOut: selection.leftOut });
    this.rows = selection;
    return selection;
  }

  /** Runs a long job: on several threads if that pays, and with its progress shown. */
  run<Result>(plan: Plan<Result>): Promise<Result> {
    return this.#host.run(plan);
  }

  /** Shows how far some work that is not a plan has come, such as a table that is computed as it is written. */
  progress(stage: string, fraction: number): void {
    this.#host.progress?.({ stage, fraction });
  }

  /** Writes the command's table to `--output`, or else to standard output unless `--json` needs that. */
  async write(table: Writable): Promise<void> {
    const { output, format, json } = this.flags;
    if (output !== undefined) await this.writeTable(output, table, format);
    else if (!json) await this.writeTable('-', table, format);
    // Batches are computed as they are taken, and the summary counts them.
    else if (Symbol.asyncIterator in table) for await (const _ of table as AsyncIterable<Sheet>);
  }

  /** Writes a further table, in the format of the path's ending. */
  writeTable(path: string, table: Writable, format?: OutputFormat): Promise<void> {
    const delimited = ['csv', 'tsv'].includes(formatFor(path, format));
    if (delimited && table instanceof Sheet) this.warn(...decimalCommaWarnings(table));
    const batches = delimited && Symbol.asyncIterator in table && (table as AsyncIterable<Sheet>);
    return this.#host.writeTable(path, batches ? this.#withWarnings(batches) : table, format);
  }

  async *#withWarnings(batches: AsyncIterable<Sheet>): AsyncGenerator<Sheet> {
    for await (const batch of batches) {
      this.warn(...decimalCommaWarnings(batch));
      yield batch;
    }
  }

  /** Writes a file, which appears only if the whole command succeeds. A path of `-` is standard output. */
  writeFile(path: string, contents: Contents): Promise<void> {
    return this.#host.writeFile(path, contents);
  }

  /** Passes on the model's warnings, and saves it if `--model` was given. */
  async save(model: Model): Promise<void> {
    this.warn(...model.warnings);
    if (this.flags.model !== undefined) await this.#host.writeModel(this.flags.model, model);
  }

  /** Writes the figure that `draw` gives, if `--plot` was given. */
  async plot(draw: Drawing): Promise<void> {
    if (this.flags.plot !== undefined) await this.#host.writePlot(this.flags.plot, draw);
  }

  /** Adds to the summary: `facts` for `--json`, and `lines` that say the same to a person. */
  report(facts: object, ...lines: string[]): void {
    Object.assign(this.#facts, facts);
    this.#lines.push(...lines);
  }

  /** Reports what an analysis chose. Options that the user gave are listed for scripts, and not told again. */
  decide(decisions: readonly Decision[]): void {
    this.report({ decisions });
    this.note(
      ...decisions.map(({ reason }) => reason).filter((reason) => reason !== GIVEN && reason !== DEFAULT),
    );
  }

  /** Tells of something that was decided for the user. */
  note(...sentences: readonly string[]): void {
    for (const sentence of sentences) this.#notes.add(withFlagNames(sentence, this.#keys));
  }

  /** Tells of something that deserves a look. */
  warn(...sentences: readonly string[]): void {
    for (const sentence of sentences) this.#warnings.add(withFlagNames(sentence, this.#keys));
  }

  /** All that has been reported. */
  get summary(): Summary {
    const lines = this.#lines.flatMap((line) => line.split('\n'));
    return { facts: this.#facts, lines, notes: [...this.#notes], warnings: [...this.#warnings] };
  }

  /** An error in the command line's terms: flags for options, and lines for rows. */
  explain(error: unknown): string {
    if (!(error instanceof KernelkitError)) {
      const message = error instanceof Error ? error.message : String(error);
      return /^WebAssembly\..*memory/i.test(message) ? NO_ADDRESSES : message;
    }
    const { row, code } = error;
    const placed = row !== undefined && code !== 'invalid-file' && this.rows;
    return withFlagNames(
      placed ? withPlace(error.message, row, placed.place(row)) : error.message,
      this.#keys,
    );
  }
}
