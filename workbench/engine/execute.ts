// Runs one of the command line's own commands on the open files.

import classify from '../../src/cli/commands/classify.ts';
import cluster from '../../src/cli/commands/cluster.ts';
import density from '../../src/cli/commands/density.ts';
import ica from '../../src/cli/commands/ica.ts';
import ordinate from '../../src/cli/commands/ordinate.ts';
import regress from '../../src/cli/commands/regress.ts';
import scale from '../../src/cli/commands/scale.ts';
import smooth from '../../src/cli/commands/smooth.ts';
import test from '../../src/cli/commands/test.ts';
import type { Command } from '../../src/cli/framework/command.ts';
import { Context } from '../../src/cli/framework/context.ts';
import { type Flag, type Flags, readingFlags, toFlagName } from '../../src/cli/framework/flags.ts';
import type { Host } from '../../src/cli/framework/host.ts';
import { optionError } from '../../src/core/options.ts';
import type { Sheet } from '../../src/schema/sheet.ts';
import { type Call, type CommandName, givenFlags, type Product, productName, type Typed } from '../call.ts';
import type { FileCache } from './file-cache.ts';
import { createMemoryHost, type Written } from './memory-host.ts';

const COMMANDS: Record<CommandName, Command> = {
  scale,
  density,
  smooth,
  ica,
  classify,
  regress,
  cluster,
  ordinate,
  test,
};

/** A flag, without the function that parses it. */
export type FlagInfo = Omit<Flag, 'parse'> & { key: string };

/** The flags of each command, but for those that name files. */
export const FLAGS = Object.fromEntries(
  Object.entries(COMMANDS).map(([name, { options, flags }]) => [
    name,
    Object.entries({ ...options, ...flags })
      .filter(([, { file }]) => !file)
      .map(([key, { parse, ...info }]) => ({ key, ...info })),
  ]),
) as Record<CommandName, FlagInfo[]>;

/** A command that has run. Its call names the files that it wrote. */
export interface Run extends Written {
  call: Call;
  context: Context;
  /** The names of the columns that it chose from. */
  names: readonly string[];
}

/** Runs a call, with `host` in place of those parts of the usual one. An error is thrown in the command line's words. */
export async function execute(
  given: Call,
  cache: FileCache,
  host: Pick<Host, 'run'> & Partial<Host>,
): Promise<Run> {
  const command = COMMANDS[given.command];
  const { options = {}, flags: own = {} } = command;
  const products = (['output', 'model', 'plot'] as Product[]).filter(
    (product) => product === 'output' || (product in own && !(product === 'model' && given.unsaved)),
  );
  const names = Object.fromEntries(products.map((product) => [product, productName(given, product)]));
  const call = { ...given, flags: { ...given.flags, ...names } };
  const written: Written = { batches: [] };
  const context = new Context(
    {
      files: [call.file],
      options: parseFlags(options, call.flags),
      flags: { ...parseFlags(own, call.flags), ...names },
      reading: parseFlags(readingFlags, call.flags),
      keys: Object.keys({ ...readingFlags, ...options, ...own }),
    },
    { ...createMemoryHost(cache, written), ...host },
  );
  try {
    await command.run(context);
  } catch (error) {
    throw new Error(context.explain(error));
  }
  // The rows are a selection, a sheet of samples, or not set.
  const rows = context.rows as { sheet?: Sheet; names?: readonly string[] } | undefined;
  return { ...written, call, context, names: (rows?.sheet ?? rows)?.names ?? [] };
}

/** The values of those typed flags that are among `flags`. */
export function parseFlags(flags: Flags, typed: Typed): object {
  const values = givenFlags(typed)
    .filter(([key]) => key in flags)
    .map(([key, text]) => {
      try {
        return [key, typeof text === 'string' ? flags[key].parse(text) : text];
      } catch (expected) {
        throw optionError(toFlagName(key), (expected as Error).message, text);
      }
    });
  return Object.fromEntries(values);
}
