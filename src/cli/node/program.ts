import { existsSync, fstatSync, statSync } from 'node:fs';
import { Option, type Command as Parser } from 'commander';
import { optionError } from '../../core/options.ts';
import { badFile } from '../../io/limits.ts';
import { requireWritable } from '../../io/node/outputs.ts';
import { formatOfName, OUTPUT_FORMATS } from '../../io/write.ts';
import type { Command } from '../framework/command.ts';
import { Context } from '../framework/context.ts';
import { type Flags, flag, readingFlags, shared, toFlagName } from '../framework/flags.ts';
import { createNodeHost, printSummary } from './host.ts';
import { clearProgress } from './progress.ts';
import { configureRun, runFlags } from './run.ts';

const WIDEST_TERM = 22;

const outputFlags = {
  output: flag.outputFile(
    'write the table here, in the format of its ending (default: CSV on standard output)',
  ),
  format: flag.choice(OUTPUT_FORMATS, 'the format of the table, whatever its ending'),
};
const jsonFlag = { json: flag.switch('print the summary as JSON; a table then needs --output') };

/** Adds a command, with its flags and help, to the program. */
export function addCommand(program: Parser, name: string, command: Command): void {
  const parser = program
    .command(name)
    .summary(command.summary)
    .description([command.summary, command.description].filter(Boolean).join('\n\n'))
    .addHelpText('after', `\nExamples:\n${command.examples.map((example) => `  ${example}`).join('\n')}`);
  const usage = command.arguments ?? '<FILE...>';
  if (usage) parser.arguments(usage);
  const { options = {} } = command;
  const own: Flags = {
    ...command.flags,
    ...(command.writes === false ? {} : outputFlags),
    ...jsonFlag,
    ...runFlags,
  };
  const all: Flags = { ...readingFlags, ...options, ...own };
  addFlags(parser, { ...options, ...own }, 'Options:');
  addFlags(parser, readingFlags, 'Reading files (detected unless given):');
  // A script may give every command a seed, though not all draw random numbers.
  if (!all.seed) parser.addOption(new Option('--seed <N>', shared.seed.help).hideHelp());

  parser.action(async () => {
    const given = parser.opts();
    const valuesOf = (flags: Flags) =>
      Object.fromEntries(Object.entries(given).filter(([key]) => key in flags));
    const host = createNodeHost();
    const context = new Context(
      {
        files: parser.args,
        options: valuesOf(options),
        flags: valuesOf(own),
        reading: valuesOf(readingFlags),
        keys: Object.keys(all),
      },
      host,
    );
    try {
      const pathsOf = (use: string) =>
        Object.keys(given)
          .filter((key) => all[key]?.file === use)
          .map((key) => given[key]);
      requireInputs(parser.args, command);
      checkPaths([...parser.args, ...pathsOf('input')], pathsOf('output'));
      if (/\.svg$/i.test(given.output ?? ''))
        throw badFile(`--output takes a table. To draw ${given.output}, pass --plot.`);
      if (given.output && !given.format && !command.alsoWrites?.test(given.output))
        formatOfName(given.output);
      configureRun(valuesOf(runFlags));
      await command.run(context);
      clearProgress();
      host.commit();
      await printSummary(context.summary, context.flags);
    } catch (error) {
      clearProgress();
      if (process.env.KERNELKIT_DEBUG) throw error;
      parser.error(context.explain(error));
    }
  });
}

function addFlags(parser: Parser, flags: Flags, heading: string): void {
  for (const [key, { takes, help, parse, negatable }] of Object.entries(flags)) {
    const name = toFlagName(key);
    // A long list of choices would leave no room for the help beside it.
    const listed = takes?.includes('|') && name.length + takes.length > WIDEST_TERM;
    const option = new Option(
      `${key === 'output' ? '-o, ' : ''}${name}${takes ? ` <${listed ? 'CHOICE' : takes}>` : ''}`,
      listed ? `${takes?.replaceAll('|', ' | ')}: ${help}` : help,
    );
    if (takes) {
      option.argParser((text, earlier) => {
        try {
          return parse(text, earlier);
        } catch (expected) {
          return parser.error(optionError(name, (expected as Error).message, text).message);
        }
      });
    }
    parser.addOption(option.helpGroup(heading));
    if (negatable)
      parser.addOption(new Option(name.replace('--', '--no-'), `the opposite of ${name}`).helpGroup(heading));
  }
}

/** A further argument that is no file was most likely meant as the output, or as one more name in a list. */
function requireInputs([, ...further]: string[], command: Command): void {
  const stray = further.find((path) => path !== '-' && !existsSync(path));
  if (stray === undefined || command.arguments !== undefined) return;
  throw badFile(
    `Cannot read ${stray}: no such file. An output follows --output, and the names in a list are joined by commas.`,
  );
}

/** Refuses, before any work is done, outputs that cannot be written or that would replace an input. */
function checkPaths(inputs: string[], outputs: string[]): void {
  const read = new Set(inputs.map(identityOf).filter(Boolean));
  for (const path of outputs.filter((each) => each !== '-')) {
    requireWritable(path);
    if (read.has(identityOf(path)))
      throw badFile(`${path} is an input, so it will not be written over. Name another file.`);
  }
}

/** The same for every name of a file: its links, and `-` if it is standard input. */
function identityOf(path: string): string | undefined {
  if (path !== '-' && !existsSync(path)) return undefined;
  const stats = path === '-' ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}
