import { Command as Parser } from 'commander';
import { description, version } from '../../package.json';
import type { Command } from './framework/command.ts';
import { oneLine } from './framework/messages.ts';
import { addCommand } from './node/program.ts';

const commands = Object.entries(import.meta.glob<Command>('./commands/*.ts', { import: 'default' })).map(
  ([path, load]) => ({ name: path.replace(/^.*\/|\.ts$/g, ''), load }),
);

/** Runs the process's command. Loading this file must not, since other files of the bundle share its code. */
export async function main(): Promise<void> {
  // Each write reports its own failure, and a closed pipe is none.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const program = new Parser('kernelkit')
    .description(description)
    .version(version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      outputError: (text, write) => write(`kernelkit: ${oneLine(text.trim().replace(/^error: /, ''))}\n`),
    })
    .addHelpText(
      'after',
      '\nEach reads tables: CSV, TSV, JSON, Arrow, Parquet or xlsx, or - for standard input.\n\nExamples:\n  kernelkit scale --help\n  kernelkit scale houses.csv --target price --output scaled.csv',
    );

  // Only the command that was asked for is loaded, which keeps start-up short.
  const asked = commands.filter(({ name }) => name === process.argv[2]);
  for (const { name, load } of asked.length ? asked : commands) addCommand(program, name, await load());
  await program.parseAsync();
}
