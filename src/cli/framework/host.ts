import type { Model } from '../../core/model.ts';
import type { Plan, Progress } from '../../core/plan.ts';
import type { Contents, Writable } from '../../io/node/outputs.ts';
import type { ReadOptions } from '../../io/options.ts';
import type { Source } from '../../io/source.ts';
import type { OutputFormat } from '../../io/write.ts';
import type { Figure } from '../../plot/figure.ts';
import type { Sheet } from '../../schema/sheet.ts';

/** Makes a figure from the plots, which are loaded only if it is wanted. */
export type Drawing = (plots: typeof import('../../plot/index.ts')) => Figure | Promise<Figure>;

/**
 * Where a command's files and threads are: on disk for the command line, in memory for the workbench.
 * Commands reach the outside only through this, so both give the same results.
 */
export interface Host {
  /** Reads files as one table, a batch of rows at a time. */
  readBatches(paths: readonly string[], options: ReadOptions): AsyncIterable<Sheet>;
  /** The same, as often as the function that it gives is called, even from a pipe. */
  reopenable(paths: readonly string[], options: ReadOptions): Promise<() => AsyncIterable<Sheet>>;
  /** A file's bytes, to be read in parts. */
  open(path: string): Source;
  readBytes(path: string): Promise<Uint8Array>;
  writeFile(path: string, contents: Contents): Promise<void>;
  writeTable(path: string, table: Writable, format?: OutputFormat): Promise<void>;
  writeModel(path: string, model: Model): Promise<void>;
  writePlot(path: string, draw: Drawing): Promise<void>;
  run<Result>(plan: Plan<Result>): Promise<Result>;
  /** Shows how far some work that is not a plan has come. */
  progress?(progress: Progress): void;
}
