import { Axis } from '../../../src/cli/smoothing/axis.ts';
import type { Run } from '../execute.ts';
import { type Code, code, literal, type Program } from './program.ts';
import { column, flagsOf, readRows } from './tables.ts';

interface CurveFlags {
  by?: string;
  weights?: string;
  bounds?: string;
  counts?: boolean;
  joint?: boolean;
  size?: number;
  level?: number;
}

export function density(program: Program, run: Run): void {
  const { by, weights, bounds, counts, joint, size, columns } = flagsOf<CurveFlags>(run);
  readRows(program, run);
  if (joint) {
    const options = { ...run.context.options, weights: column('numbers', weights), counts, size };
    const grid = program.call('densityGrid2d', code('x'), code('y'), options);
    program.add(
      'const [x, y] = rows.data.columns;',
      `const grid = ${grid};`,
      'console.log(grid.bandwidth, grid.density);',
    );
    return;
  }
  const axis = axisOf(run);
  const shape = { ...optionsAlong(axis, run), bounds: bounds && axis.interval('bounds', bounds), counts };
  const borrowed = borrowedBandwidths(axis, run);
  if (borrowed.length > 0)
    program.add(
      '// Groups with too few values to choose their own bandwidth.',
      `const borrowed = ${literal(borrowed)};`,
    );
  eachGroup(program, run, (data, part) => {
    const fit = (values: Code, ...labels: string[]) => {
      const match = `each.group === group${labels.map((name) => ` && each.column === ${name}`).join('')}`;
      const rule = shape.bandwidth ? ` ?? ${literal(shape.bandwidth)}` : '';
      const bandwidth =
        borrowed.length > 0 ? code(`borrowed.find((each) => ${match})?.bandwidth${rule}`) : shape.bandwidth;
      const options = { ...shape, bandwidth, weights: part(column('numbers', weights)) };
      program.add(
        `const model = ${program.call('fitDensity', values, options)};`,
        `console.log(${[...labels, ...(by ? ['group'] : [])].map((label) => `${label}, `).join('')}model.bandwidth, model.modes());`,
      );
    };
    if (columns?.length === 1) fit(data);
    else program.loop('const name of rows.names', () => fit(code(`${data}.column(name)`), 'name'));
  });
}

export function smooth(program: Program, run: Run): void {
  const { by, weights, level } = flagsOf<CurveFlags>(run);
  readRows(program, run);
  eachGroup(program, run, (data, part) => {
    const options = { ...optionsAlong(axisOf(run), run), weights: part(column('numbers', weights)) };
    program.add(
      `const model = ${program.call('fitSmoother', data, part(code('rows.numbers()')), options)};`,
      `console.log(${by ? 'group, ' : ''}model.band(${data}.column(0)${level ? `, ${literal({ level })}` : ''}));`,
    );
  });
}

/** Before `adjust`, and in the library's units. */
function borrowedBandwidths(axis: Axis, { context }: Run) {
  const curves = context.summary.facts.curves as {
    column: string;
    group: unknown;
    bandwidth: number;
    borrowed?: true;
  }[];
  const factor = axis.unit / Number(context.options.adjust ?? 1);
  return curves
    .filter(({ borrowed }) => borrowed)
    .map(({ column, group, bandwidth }) => ({ column, group, bandwidth: bandwidth * factor }));
}

function axisOf({ context, sheet }: Run): Axis {
  const [first] = context.summary.facts.curves as { column?: string }[];
  return new Axis(sheet.field(first.column ?? (context.summary.facts.x as string)));
}

/** The library takes a bandwidth on dates in milliseconds. */
function optionsAlong(axis: Axis, { context }: Run) {
  return { ...context.options, bandwidth: axis.bandwidth(context.options.bandwidth as number | string) };
}

/** Gives `write` the data of each group in turn, and a way to take the group's part of another column. */
function eachGroup(
  program: Program,
  run: Run,
  write: (data: Code, part: (all?: Code) => Code | undefined) => void,
) {
  const { by } = flagsOf<CurveFlags>(run);
  if (by === undefined) return write(code('rows.data'), (all) => all);
  program.add(`const groups = ${column('labels', by)};`);
  program.loop('const group of new Set(groups)', () => {
    program.add(
      'const belongs = (_: number, row: number) => groups[row] === group;',
      'const data = rows.data.take([...groups.keys()].filter(belongs));',
    );
    write(code('data'), (all) => all && code(`${all}.filter(belongs)`));
  });
}
