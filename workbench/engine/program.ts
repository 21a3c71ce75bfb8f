// The code that the page shows: the call of a command's analysis, with the decisions of a run.

import { isRecording } from '../../src/cli/input/pictures.ts';
import { type Decision, optionsOf } from '../../src/core/decisions.ts';
import { type CommandName, filesOf, productName } from '../call.ts';
import type { Run } from './execute.ts';
import { code, invocation, literal } from './literal.ts';

interface Analysis {
  name: string;
  /** Whether the target is an argument of its own. */
  targeted?: boolean;
  /** The command's table, as an expression. */
  table?: string;
}

const ANALYSES: Record<Exclude<CommandName, 'apply'> | 'joint', Analysis> = {
  scale: { name: 'scale', table: 'sheet.replace(result.scaled)' },
  density: { name: 'density', table: 'Readable.from(result.tables())' },
  joint: { name: 'jointDensity', table: 'result.table' },
  smooth: { name: 'smooth', targeted: true, table: 'result.table' },
  ica: {
    name: 'separate',
    table: 'result.selection.substitute(result.model.transform(result.selection.data))',
  },
  classify: { name: 'classify', targeted: true, table: 'result.output' },
  regress: { name: 'regress', targeted: true, table: 'result.output' },
  cluster: { name: 'cluster', table: 'result.selection.append({ cluster: result.clusterer.labels })' },
  ordinate: { name: 'ordinate', table: 'result.selection.substitute(result.scores)' },
  test: { name: 'testEffect', targeted: true },
};

/** Where the names that a program may use come from. Any other is the library's. */
const MODULES: Record<string, string[]> = {
  'node:fs/promises': ['readFile', 'writeFile'],
  'node:stream': ['Readable'],
  'kernelkit/io': 'readFileSheet readRecording toSamples toSignals writeFileSheet writeRecording'.split(' '),
};
/** A longer list of columns is written as those that it leaves out, if they are fewer. */
const LONG_LIST = 20;

export const decisionsOf = ({ context }: Run) =>
  optionsOf((context.summary.facts.decisions ?? []) as Decision[]) as Record<string, unknown>;

/** A program for Node that repeats a run. `transposed` says that a model is applied to a table of features. */
export function programOf(run: Run, transposed = false): string {
  const used = new Set<string>(run.call.command === 'density' && !run.call.flags.joint ? ['Readable'] : []);
  const call: typeof invocation = (name, ...values) => used.add(name) && invocation(name, ...values);
  const statements = [...reading(run, call, transposed), ...(run.call.fit ? applying : analysing)(run, call)];
  const moduleOf = (name: string) =>
    Object.keys(MODULES).find((from) => MODULES[from].includes(name)) ?? 'kernelkit';
  const imports = ['node:fs/promises', 'node:stream', 'kernelkit', 'kernelkit/io'].flatMap((from) => {
    const names = [...used].filter((name) => moduleOf(name) === from).sort();
    return names.length > 0 ? `import { ${names.join(', ')} } from '${from}';` : [];
  });
  return [...imports, '', ...statements].join('\n');
}

function analysing(run: Run, call: typeof invocation): string[] {
  const { name, targeted, table } = ANALYSES[run.call.flags.joint ? 'joint' : (run.call.command as 'test')];
  const decided = decisionsOf(run);
  const options = { ...decided, columns: shortened(decided.columns as string[], run.names) };
  return [
    `const result = ${call(name, code('sheet'), ...(targeted ? [run.context.flags.target] : []), options)};`,
    table
      ? `await ${call('writeFileSheet', productName(run.call, 'output'), code(table))};`
      : 'console.log(result.rSquared, result.pValue);',
  ];
}

function applying(run: Run, call: typeof invocation): string[] {
  const output = productName(run.call, 'output');
  const recording = () => call('writeRecording', code('update(result)'), output.slice(-3).toLowerCase());
  return [
    `const model = ${call('loadModel', code(`await ${call('readFile', filesOf(run.call)[0], 'utf8')}`))};`,
    `const result = ${call('createApplier', code('model'), run.context.options)}.apply(sheet);`,
    isRecording(output)
      ? `await ${call('writeFile', output, code(`await ${recording()}`))};`
      : `await ${call('writeFileSheet', output, code('result'))};`,
  ];
}

/** The statements that give `sheet`, as `readSampleSheet` does for a command. */
function reading(
  { call: { command, file, fit }, context }: Run,
  call: typeof invocation,
  transposed: boolean,
): string[] {
  if (isRecording(file) && (command === 'ica' || fit?.command === 'ica')) {
    const { columns } = (fit ?? { flags: context.options }).flags as { columns?: string[] };
    return [
      `const recording = await ${call('readRecording', code(`await ${call('readFile', file)}`))};`,
      `const { ${fit ? 'sheet, update' : 'sheet'} } = ${call('toSignals', code('recording'), { columns })};`,
    ];
  }
  const given = { ...context.options, ...context.flags } as Record<string, never>;
  const { metadata, taxonomy, dropUnmatched, where, level, minDepth, minPrevalence } =
    context.flags as typeof given;
  const { missing, encoding } = context.reading;
  const read = (name: string, options: object) => `await ${call('readFileSheet', name, options)}`;
  const beside = (name?: string) => name && code(read(name, { missing, encoding }));
  const table = read(file, context.reading);
  const asSamples = (options: object) => [
    `const table = ${table};`,
    `const { sheet } = ${call('toSamples', code('table'), options)};`,
  ];
  if (fit && transposed) return asSamples({ taxonomy: beside(taxonomy), level: fit.flags.level });
  if (fit || !(metadata ?? taxonomy ?? where ?? minDepth ?? minPrevalence ?? level))
    return [`const sheet = ${table};`];
  const { target, color, group, time, weights, categories, coordinates, covariates, blocks, strata, order } =
    given;
  const roles = [
    target,
    color,
    group,
    time,
    weights,
    categories,
    coordinates,
    covariates,
    blocks,
    strata,
    order,
  ]
    .flat()
    .filter((name) => name !== undefined && name !== 'none' && name !== 'rows');
  const options = {
    ...{ metadata: beside(metadata), taxonomy: beside(taxonomy), dropUnmatched, where },
    ...{ level, minDepth, minPrevalence, columns: given.columns, exclude: given.exclude, roles },
  };
  return asSamples(options);
}

function shortened(columns: readonly string[], all: readonly string[]) {
  const chosen = new Set(columns);
  const others = all.filter((name) => !chosen.has(name));
  const inOrder = all.filter((name) => chosen.has(name)).join('\0') === columns.join('\0');
  return inOrder && columns.length > Math.max(LONG_LIST, others.length)
    ? code(`sheet.drop(${literal(others)}).names`)
    : columns;
}
