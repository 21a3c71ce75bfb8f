import { toFlagName } from '../src/cli/framework/flags.ts';

/** What each view's result is called, in the names of the files that it downloads. */
const RESULT_NAMES = {
  scale: 'scaled',
  density: 'density',
  smooth: 'smooth',
  ica: 'sources',
  classify: 'classified',
  regress: 'predicted',
  cluster: 'clusters',
  ordinate: 'scores',
  test: 'test',
};

export type CommandName = keyof typeof RESULT_NAMES;

/** Flags as they would be typed: text, a list of names, or a switch. */
export type Typed = Readonly<Record<string, string | readonly string[] | boolean | undefined>>;

/** One run of a command, which the page both carries out and shows. */
export interface Call {
  command: CommandName;
  file: string;
  flags: Typed;
  /** Set if the fit is several models, which cannot be saved as one. */
  unsaved?: boolean;
}

/** The things that a command writes, by the flag that names each. */
export type Product = 'output' | 'model' | 'plot';

const ENDINGS: Record<Product, string> = { output: 'csv', model: 'json', plot: 'svg' };

export function productName({ command, file, flags }: Call, product: Product): string {
  const stem = file.replace(/\.gz$/i, '').replace(/(?<=.)\.\w+$/, '');
  return `${[stem, flags.geometry, RESULT_NAMES[command]].filter(Boolean).join('-')}.${ENDINGS[product]}`;
}

/** The flags that are set, each as the text that follows it or as a switch. */
export function givenFlags(flags: Typed): [key: string, value: string | boolean][] {
  const listed = (names: readonly string[]) =>
    names.map((name) => (name.includes(',') ? `"${name}"` : name)).join(',');
  return Object.entries(flags).flatMap(([key, value = '']) => {
    const typed = typeof value === 'object' ? listed(value) : value;
    return typed === '' ? [] : [[key, typed]];
  });
}

/** The call as a line for a POSIX shell. */
export function commandLine({ command, file, flags }: Call): string {
  const words = givenFlags(flags).flatMap(([key, value]) => {
    const name = toFlagName(key);
    if (typeof value === 'string') return [name, value];
    return value ? name : name.replace('--', '--no-');
  });
  return ['kernelkit', command, file.replace(/^-/, './-'), ...words].map(quoted).join(' ');
}

function quoted(word: string): string {
  return /^[\w.,:/+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
