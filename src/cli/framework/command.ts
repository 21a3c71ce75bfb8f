import type { Context } from './context.ts';
import type { Flags } from './flags.ts';

/** What a file in `commands/` exports by default. The file's name is the command's. */
export interface Command<Options extends Flags = Flags, Own extends Flags = Flags> {
  /** One line, for the list of commands. */
  summary: string;
  /** More for the command's own help. */
  description?: string;
  /** Whole command lines, shown at the end of the help. */
  examples: readonly string[];
  /** The arguments, in Commander's notation. Default `'<FILE...>'`: files that are read as one table. */
  arguments?: string;
  /** Flags that are options of the library function. `context.options` holds those that were given. */
  options?: Options;
  /** The command's other flags, its own or from `shared`. `context.flags` holds those that were given. */
  flags?: Own;
  /** `false` for a command that writes no table, and so has no `--output`. */
  writes?: false;
  /** The endings that `--output` takes besides those of tables. */
  alsoWrites?: RegExp;
  run(context: Context<Options, Own>): Promise<void> | void;
}

/** Infers the types of a command's flags. */
export function defineCommand<
  Options extends Flags = Record<never, never>,
  Own extends Flags = Record<never, never>,
>(command: Command<Options, Own>): Command<Options, Own> {
  return command;
}
