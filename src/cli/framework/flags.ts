import { seed } from '../../core/options.ts';

/** One flag of a command. Its name is its key, with `minPoints` typed as `--min-points`. */
export interface Flag<Value = unknown> {
  /** What the help shows after the flag, such as `NUMBER`. A switch has none. */
  takes?: string;
  help: string;
  /** Turns the text into a value. `earlier` is the value so far, for a flag that is given twice. */
  parse(text: string, earlier?: unknown): Value;
  /** The words that it takes, if it takes no others. */
  choices?: readonly string[];
  /** Set if the value is the path of a file that is read or written. */
  file?: 'input' | 'output';
  /** Set on a switch that can also be turned off, as `--no-name`. */
  negatable?: boolean;
}

export type Flags = Record<string, Flag>;

/** The values of the flags that were given. */
export type Values<Given extends Flags> = { [Name in keyof Given]?: ReturnType<Given[Name]['parse']> };

export const toFlagName = (key: string) =>
  `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** A flag's help, with the default from the library's schema of that option. */
export function withDefault(help: string, { default: value }: { default?: unknown }): string {
  if (value === undefined || typeof value === 'function') return help;
  return `${help} (default: ${typeof value === 'boolean' ? (value ? 'yes' : 'no') : value})`;
}

/** A number if the text is one. Otherwise it stays text, which the library takes or refuses by name. */
function numberOrText(text: string): number | string {
  const value = Number(text.trim().replace(/^([-+]?)inf(?:inity)?$/i, '$1Infinity') || Number.NaN);
  return Number.isNaN(value) ? text : value;
}

/** Splits at commas, except inside double quotes, where a doubled quote is one. */
function splitList(text: string): string[] {
  return Array.from(text.matchAll(/\s*"((?:[^"]|"")*)"|[^,]+/g), ([item, quoted]) =>
    quoted === undefined ? item.trim() : quoted.replaceAll('""', '"'),
  );
}

/** One number or word; several, with commas between them; or one for each name, as in `a=1,b=2`. */
function parseValues(text: string): unknown {
  const items = splitList(text);
  const pairs = items.map((item) => /^(.+)=([^=]+)$/.exec(item));
  if (pairs.length > 0 && pairs.every((pair) => pair !== null))
    return Object.fromEntries(pairs.map(([, name, value]) => [name.trim(), numberOrText(value.trim())]));
  return items.length > 1 ? items.map(numberOrText) : numberOrText(text);
}

/** The kinds of flag. They convert text and check nothing: the library does, and its errors name the flag. */
export const flag = {
  number: (help: string, takes = 'NUMBER'): Flag<number> => flag.value(takes, help),
  /** A number or a word, such as a bandwidth or the name of a rule. `Value` is the option's type. */
  value: <Value = number | string>(takes: string, help: string): Flag<Value> => ({
    takes,
    help,
    parse: (text) => numberOrText(text) as Value,
  }),
  /** Numbers or words with commas between them. */
  values: <Value = number[]>(takes: string, help: string): Flag<Value> => ({
    takes,
    help,
    parse: (text) => splitList(text).map(numberOrText) as Value,
  }),
  /** As `value`, or one for each of several names: `1,2` or `a=1,b=2`. */
  each: <Value>(takes: string, help: string): Flag<Value> => ({
    takes,
    help,
    parse: (text) => parseValues(text) as Value,
  }),
  text: (takes: string, help: string): Flag<string> => ({ takes, help, parse: (text) => text }),
  /** Names with commas between them. The flag may be repeated. */
  names: (help: string, takes = 'A,B'): Flag<string[]> => ({
    takes,
    help,
    parse: (text, earlier = []) => [...(earlier as string[]), ...splitList(text)],
  }),
  /** One of some words, in any letter case. Any other is refused here. */
  choice: <const Word extends string>(words: readonly Word[], help: string): Flag<Word> => ({
    takes: words.join('|'),
    choices: words,
    help,
    parse(text) {
      const word = words.find((each) => each.toLowerCase() === text.toLowerCase());
      if (word === undefined) throw new Error(words.map((each) => `"${each}"`).join(' or '));
      return word;
    },
  }),
  /** One of many words, which the help lists in place of the flag's own line. */
  name: <const Word extends string>(words: readonly Word[], usual: string, lead = 'one of'): Flag<Word> => ({
    ...flag.choice(words, `${lead} ${words.join(', ')} (default: ${usual})`),
    takes: 'NAME',
  }),
  switch: (help: string, negatable = false): Flag<boolean> => ({ help, negatable, parse: () => true }),
  inputFile: (help: string): Flag<string> => ({ ...flag.text('FILE', help), file: 'input' }),
  outputFile: (help: string, takes = 'FILE'): Flag<string> => ({ ...flag.text(takes, help), file: 'output' }),
};

/** Flags that the framework acts on, for each command to list those that it uses. */
export const shared = {
  columns: flag.names('the columns to use (default: every numeric one)'),
  exclude: flag.names('columns to leave alone'),
  types: flag.each<Record<string, 'number' | 'category' | 'date' | 'identifier'>>(
    'A=TYPE,B=TYPE',
    "a column's type: number, category, date or identifier (default: inferred)",
  ),
  target: flag.text('NAME', 'the column to predict'),
  model: flag.outputFile('save the fit, for `kernelkit apply`'),
  plot: {
    ...flag.outputFile('draw the result', 'FILE.svg'),
    parse(path: string) {
      if (/\.(?:png|jpe?g|pdf)$/i.test(path)) throw new Error('the name of an SVG file');
      return path;
    },
  },
  seed: flag.number(withDefault('seed of the random numbers', seed), 'N'),
};

/** Flags that settle how a file is read. They are `ReadOptions`. */
export const readingFlags = {
  delimiter: {
    ...flag.text('CHARACTER', 'what separates cells: a character, tab or space'),
    parse: (text: string) => text.replace('\\t', 'tab'),
  },
  decimal: {
    ...flag.text('point|comma', 'the decimal mark'),
    parse: (text: string) => (text === '.' ? 'point' : text === ',' ? 'comma' : text) as 'point' | 'comma',
  },
  header: flag.switch('the first row names the columns', true),
  skip: flag.number('the number of lines above the table', 'N'),
  skipLast: flag.number('the number of rows below the table, such as totals', 'N'),
  units: flag.switch('a row of units stands under the header', true),
  orient: flag.choice(['columns', 'index'], 'what the outer keys of a JSON object of objects name'),
  missing: flag.names('further cells that mean "missing", such as -999'),
  notMissing: flag.names('usual marks of a missing value that are labels here, such as NA'),
  dateOrder: flag.choice(['dmy', 'mdy'], 'how to read 01/02/2024'),
  encoding: flag.text('NAME', 'the encoding of a text file (default: utf-8)'),
  sheet: flag.text('NAME', 'the sheet of a workbook'),
};
