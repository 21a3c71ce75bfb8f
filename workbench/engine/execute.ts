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
import type { SelectOptions } from '../../src/schema/select.ts';
import type { Sheet } from '../../src/schema/sheet.ts';
import { type Call, type CommandName, givenFlags, type Product, productName, type Typed } from '../call.ts';
import { createMemoryHost, type Written } from './memory-host.ts';
import type { Shelf } from './shelf.ts';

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

/** A context that remembers how the command chose its columns, for the program that reproduces it. */
class RecordingContext extends Context {
  chosen: Pick<Run, 'sheet' | 'choice'> | undefined;

  override select(sheet: Sheet, options: SelectOptions = {}) {
    const { columns, exclude, target } = this.flags;
    this.chosen = { sheet, choice: { columns, exclude, target, ...options } };
    return super.select(sheet, options);
  }
}

/** A command that has run. Its call names the files that it wrote. */
export interface Run extends Written {
  call: Call;
  context: Context;
  /** The table that it chose its rows and columns from, and how. */
  sheet: Sheet;
  choice: SelectOptions;
}

/** Runs a call, with `host` in place of those parts of the usual one. An error is thrown in the command line's words. */
export async function execute(
  given: Call,
  shelf: Shelf,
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
  const context = new RecordingContext(
    {
      files: [call.file],
      options: parseFlags(options, call.flags),
      flags: { ...parseFlags(own, call.flags), ...names },
      reading: parseFlags(readingFlags, call.flags),
      keys: Object.keys({ ...readingFlags, ...options, ...own }),
    },
    { ...createMemoryHost(shelf, written), ...host },
  );
  try {
    await command.run(context);
  } catch (error) {
    throw new Error(context.explain(error));
  }
  // A table that is large enough to be streamed is chosen from in batches, by the flags alone.
  const { columns, exclude, target, by, weights } = context.flags as Record<string, never>;
  const { sheet, choice } = context.chosen ?? {
    sheet: (await shelf.parse(call.file, context.reading)).whole,
    choice: { columns, exclude, target, roles: [by, weights], complete: (by ?? weights) && 'roles' },
  };
  return { ...written, call, context, sheet, choice };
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
