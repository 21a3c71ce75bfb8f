import { toFlagName } from '../src/cli/framework/flags.ts';

/** What each command's result is called, in the names of the files that it downloads. */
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
  apply: 'applied',
};

export type CommandName = keyof typeof RESULT_NAMES;

/** Flags as they would be typed: text, a list of names, or a switch. */
export type Typed = Readonly<Record<string, string | readonly string[] | boolean | undefined>>;

/** One run of a command, which the page both carries out and shows. */
export interface Call {
  command: CommandName;
  file: string;
  flags: Typed;
  /** For `apply`, the call that fits its model. */
  fit?: Call;
  /** Where the picture shows less than the table, each has a call of its own. */
  part?: 'picture' | 'table';
}

/** The slider for the number of clusters reaches at least this. */
export const SLIDER_CLUSTERS = 20;

/** What an open file is for. `rows` are new rows to predict. */
export const FILE_ROLES = ['table', 'metadata', 'taxonomy', 'rows'] as const;
export type FileRole = (typeof FILE_ROLES)[number];

/** The name of the file that has each role. */
export type FileRoles = Readonly<Partial<Record<FileRole, string>>>;

/** The files that a command writes, by the flag that names each, and the export of its model. */
export type Product = 'output' | 'drivers' | 'model' | 'onnx' | 'plot';

const ENDINGS: Record<Product, string> = {
  output: '.csv',
  drivers: '-drivers.csv',
  model: '.json',
  onnx: '.onnx',
  plot: '.svg',
};

/** The files that a call writes. */
export function productsOf({ command, flags, part }: Call): Product[] {
  if (part) return part === 'picture' ? ['plot'] : ['output', 'model'];
  if (command === 'apply') return flags.coordinates ? ['output', 'plot'] : ['output'];
  if (command === 'test') return ['output', 'drivers', 'plot'];
  // Several curves have no one model.
  const isSeveral = flags.by || (command === 'density' && (flags.columns as string[])?.length !== 1);
  return isSeveral ? ['output', 'plot'] : ['output', 'model', 'plot'];
}

export function productName({ command, file, flags }: Call, product: Product): string {
  const stem = file.replace(/\.gz$/i, '').replace(/(?<=.)\.\w+$/, '');
  const name = [stem, flags.geometry, flags.remove ? 'cleaned' : RESULT_NAMES[command]];
  const recording = product === 'output' && flags.remove && /\.(?:wav|edf|bdf)$/i.exec(file)?.[0];
  return name.filter(Boolean).join('-').replace(/^-/, '_') + (recording || ENDINGS[product]);
}

/** The flags that name a call's files. */
export function productFlags(call: Call): Record<string, string> {
  return Object.fromEntries(productsOf(call).map((product) => [product, productName(call, product)]));
}

/** The arguments of a call that are not flags. */
export const filesOf = ({ fit, file }: Call) => (fit ? [productName(fit, 'model'), file] : [file]);

/** The flags that are set, each as the text that follows it or as a switch. */
export function givenFlags(flags: Typed): [key: string, value: string | boolean][] {
  const listed = (names: readonly string[]) =>
    names.map((name) => (/,|^["\s]|\s$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join(',');
  return Object.entries(flags).flatMap(([key, value = '']) => {
    const typed = typeof value === 'object' ? listed(value) : value;
    return typed === '' ? [] : [[key, typed]];
  });
}

/** The call as a line for a POSIX shell. */
export function commandLine(call: Call): string {
  const words = givenFlags({ ...call.flags, ...productFlags(call) }).flatMap(([key, value]) => {
    const name = toFlagName(key);
    if (typeof value === 'string') return [name, value];
    return value ? name : name.replace('--', '--no-');
  });
  const files = filesOf(call).map((file) => file.replace(/^-/, './-'));
  const line = ['kernelkit', call.command, ...files, ...words].map(quoted).join(' ');
  return call.part === 'picture' ? `${line} > /dev/null` : line;
}

function quoted(word: string): string {
  return /^[\w.,:/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
