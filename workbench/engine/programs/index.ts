// For each command, the use of the library that fits the same model.

import { kdiOptionsFor } from '../../../src/cli/clustering/fit.ts';
import { sourceName } from '../../../src/cli/commands/ica.ts';
import { fitComposition } from '../../../src/composition/model.ts';
import { select } from '../../../src/schema/select.ts';
import type { CommandName } from '../../call.ts';
import type { Run } from '../execute.ts';
import { density, smooth } from './curves.ts';
import { code, literal, Program } from './program.ts';
import { ordinate, test } from './samples.ts';
import { column, flagsOf, readRows, readSamples, writeTable } from './tables.ts';

const DATA = code('rows.data');

function scale(program: Program, run: Run): void {
  const { options, summary } = run.context;
  const { alpha, spread } = summary.facts;
  const tuned = summary.facts.tuning ? { alpha, spread } : {};
  const output = flagsOf<{ distribution?: string }>(run).distribution;
  readRows(program, run);
  program.add(`const model = ${program.call('fitKdi', DATA, { ...options, ...tuned, output })};`);
  writeTable(program, run, 'rows.replace(model.transform(rows.data))');
}

function ica(program: Program, run: Run): void {
  const removed = flagsOf<{ remove?: string[] }>(run).remove?.map(sourceName);
  readRows(program, run);
  program.add(`const model = ${program.call('fitIca', DATA, run.context.options)};`);
  const cleaned = `rows.replace(model.remove(rows.data, ${literal(removed)}))`;
  writeTable(program, run, removed ? cleaned : 'rows.substitute(model.transform(rows.data))');
}

function kdiOptionsOf({ sheet, choice, context }: Run) {
  const { data } = select(sheet, choice);
  const { map } = context.summary.facts;
  return kdiOptionsFor(map ? fitComposition(data, map).transform(data) : data);
}

function cluster(program: Program, run: Run): void {
  const { method, geometry, map, scale, components } = run.context.summary.facts;
  const fit = method === 'dbscan' ? 'fitDbscan' : method === 'hyperplane' ? 'fitHyperplane' : 'fitMeanShift';
  const flags = flagsOf<{ weights?: string }>(run);
  readSamples(program, run, geometry, [flags.target, flags.weights]);
  if (map) program.add(`const mapper = ${program.call('fitComposition', DATA, map)};`);
  const source = map ? 'mapper.transform(rows.data)' : 'rows.data';
  const mapped = code(source);
  if (scale !== 'none') {
    const scaler =
      scale === 'kdi'
        ? program.call('fitKdi', mapped, kdiOptionsOf(run))
        : program.call('fitPipeline', mapped, undefined, { steps: ['standardize'] });
    program.add(`const scaler = ${scaler};`);
  }
  const scaled = scale === 'none' ? source : `scaler.transform(${source})`;
  if (components) {
    const steps = [{ step: 'pca', components }];
    program.add(`const reducer = ${program.call('fitPipeline', code(scaled), undefined, { steps })};`);
  }
  const data = code(components ? `reducer.transform(${scaled})` : scaled);
  const weights = column('numbers', flags.weights);
  program.add(`const model = ${program.call(fit, data, { ...run.context.options, weights })};`);
  writeTable(program, run, 'rows.append({ cluster: model.labels })');
}

/** `classify` and `regress`: the pipeline that the command made, on the same folds. */
function assessment(program: Program, run: Run): void {
  const flags = flagsOf<{ coordinates?: string[]; categories?: string[] }>(run);
  const { target, coordinates, categories = [] } = flags;
  const { steps, geometry, copies } = run.context.summary.facts;
  const group = run.context.summary.facts.group as string | undefined;
  const { folds, blockSize, seed, targetTransform, validate } = run.context.options;
  const byName = (as: 'numbers' | 'labels', names: string[]) =>
    Object.fromEntries(names.map((name) => [name, column(as, name)]));
  readSamples(program, run, geometry ?? 'none', [target, group, ...categories, ...(coordinates ?? [])]);
  const codes = byName(
    'labels',
    categories.map((name) => run.sheet.field(name).name),
  );
  const data = code(categories.length > 0 ? `Object.assign(rows.mixed, ${literal(codes)})` : 'rows.mixed');
  const y = code(run.call.command === 'classify' ? 'rows.labels()' : 'rows.numbers()');
  const options = {
    ...{ steps, targetTransform, folds, blockSize, seed },
    groups: copies ? program.call('groupCopies', data, y) : column('labels', group),
    coordinates: coordinates && byName('numbers', coordinates),
  };
  if (validate === false) program.add(`const model = ${program.call('fitPipeline', data, y, options)};`);
  else {
    const validation = program.call('crossValidate', data, y, { ...options, refit: true });
    program.add(`const { model, scores, predictions } = ${validation};`, 'console.log(scores);');
  }
  writeTable(
    program,
    run,
    `rows.append({ predicted: ${validate === false ? `model.predict(${data})` : 'predictions'} })`,
  );
}

const WRITERS: Record<CommandName, (program: Program, run: Run) => void> = {
  scale,
  density,
  smooth,
  ica,
  classify: assessment,
  regress: assessment,
  cluster,
  ordinate,
  test,
};

/** A program for Node that reproduces a run. */
export function programOf(run: Run): string {
  const program = new Program();
  WRITERS[run.call.command](program, run);
  return String(program);
}
