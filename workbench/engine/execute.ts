// Runs one of the command line's own commands on the open files.

import type { Clustering } from '../../src/analysis/cluster.ts';
import apply from '../../src/cli/commands/apply.ts';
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
import { type Call, type CommandName, filesOf, givenFlags, productFlags, type Typed } from '../call.ts';
import { clusterCommand } from './cluster-cuts.ts';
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
  apply,
};

/** A flag, without the function that parses it. */
export type FlagInfo = Omit<Flag, 'parse'> & { key: string };

/** The flags of each command, but for those that name the files that it writes. */
export const FLAGS = Object.fromEntries(
  Object.entries(COMMANDS).map(([name, { options, flags }]) => [
    name,
    Object.entries({ ...options, ...flags })
      .filter(([, { file }]) => file !== 'output')
      .map(([key, { parse, ...info }]) => ({ key, ...info })),
  ]),
) as Record<CommandName, FlagInfo[]>;

/** A command that has run. */
export interface Run extends Written {
  call: Call;
  context: Context;
  /** The names of the columns that it chose from. */
  names: readonly string[];
  /** The result of `cluster`, whose tree can be cut again. */
  clustering?: Clustering;
}

/** What a call takes from earlier runs: the model that `apply` applies, or the tree that `cluster` cuts. */
type Earlier = Pick<Run, 'model' | 'clustering'>;

/** Runs a call. An error is thrown in the command line's words. */
export async function execute(
  call: Call,
  cache: FileCache,
  run: Host['run'],
  { model, clustering }: Earlier = {},
): Promise<Run> {
  const written: Written & Earlier = { tables: new Map() };
  const command = call.command === 'cluster' ? clusterCommand(clustering, written) : COMMANDS[call.command];
  const { options = {}, flags: own = {} } = command;
  const files = filesOf(call);
  const context = new Context(
    {
      files,
      options: parseFlags(options, call.flags),
      flags: { ...parseFlags(own, call.flags), ...productFlags(call) },
      reading: parseFlags(readingFlags, call.flags),
      keys: Object.keys({ ...readingFlags, ...options, ...own }),
    },
    { ...createMemoryHost(cache, written, model && { name: files[0], model }), run },
  );
  try {
    await command.run(context);
  } catch (error) {
    throw new Error(context.explain(error));
  }
  // The rows are a selection, a sheet of samples, or nothing that has columns.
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
