// The code that the page shows: the call of a command's analysis, with the decisions of a run.
import { type Decision, optionsOf } from '../../src/core/decisions.ts';
import { type CommandName, productName } from '../call.ts';
import type { Run } from './execute.ts';
import { code, invocation, literal } from './literal.ts';

interface Analysis {
  name: string;
  /** Whether the target is an argument of its own. */
  targeted?: boolean;
  /** The command's table, as an expression. */
  table?: string;
}

const ANALYSES: Record<CommandName | 'joint', Analysis> = {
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

const FROM_IO = ['readFileSheet', 'toSamples', 'writeFileSheet'];
/** A longer list of columns is written as those that it leaves out, if they are fewer. */
const LONG_LIST = 20;

export const decisionsOf = ({ context }: Run) =>
  optionsOf((context.summary.facts.decisions ?? []) as Decision[]) as Record<string, unknown>;

/** A program for Node that repeats a run. */
export function programOf(run: Run): string {
  const { name, targeted, table } = ANALYSES[run.call.flags.joint ? 'joint' : run.call.command];
  const decided = decisionsOf(run);
  const options = { ...decided, columns: shortened(decided.columns as string[], run.names) };
  const used = new Set<string>();
  const call: typeof invocation = (callee, ...values) => used.add(callee) && invocation(callee, ...values);
  const statements = [
    ...reading(run, call),
    `const result = ${call(name, code('sheet'), ...(targeted ? [run.context.flags.target] : []), options)};`,
    table
      ? `await ${call('writeFileSheet', productName(run.call, 'output'), code(table))};`
      : 'console.log(result.rSquared, result.pValue);',
  ];
  const fromIo = FROM_IO.filter((each) => used.has(each));
  return [
    ...(name === 'density' ? ["import { Readable } from 'node:stream';"] : []),
    `import { ${name} } from 'kernelkit';`,
    `import { ${fromIo.join(', ')} } from 'kernelkit/io';`,
    '',
    ...statements,
  ].join('\n');
}

/** The statements that give `sheet`, as `readSampleSheet` does for a command. */
function reading({ call: { file }, context }: Run, call: typeof invocation): string[] {
  const given = { ...context.options, ...context.flags } as Record<string, never>;
  const { metadata, taxonomy, dropUnmatched, where, level, minDepth, minPrevalence } = given;
  const { missing, encoding } = context.reading;
  const read = (name: string, options: object) => `await ${call('readFileSheet', name, options)}`;
  const beside = (name?: string) => name && code(read(name, { missing, encoding }));
  const table = read(file, context.reading);
  if (!(metadata ?? taxonomy ?? where ?? minDepth ?? minPrevalence ?? (context.flags as typeof given).level))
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
  return [`const table = ${table};`, `const { sheet } = ${call('toSamples', code('table'), options)};`];
}

function shortened(columns: readonly string[], all: readonly string[]) {
  const chosen = new Set(columns);
  const others = all.filter((name) => !chosen.has(name));
  const inOrder = all.filter((name) => chosen.has(name)).join('\0') === columns.join('\0');
  return inOrder && columns.length > Math.max(LONG_LIST, others.length)
    ? code(`sheet.drop(${literal(others)}).names`)
    : columns;
}
