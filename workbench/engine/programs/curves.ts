import { optionsOf } from '../../../src/core/decisions.ts';
import type { Run } from '../execute.ts';
import { code, type Program } from './program.ts';

/** The call of an analysis with the decisions of a run. `show` is what is printed of its result. */
function analyse(
  program: Program,
  { call, context }: Run,
  name: string,
  show: string,
  ...roles: unknown[]
): void {
  const options = optionsOf(context.summary.facts.decisions as never);
  program.add(
    `const sheet = await ${program.call('readFileSheet', call.file, context.reading)};`,
    `const result = ${program.call(name, code('sheet'), ...roles, options)};`,
    `console.log(${show});`,
  );
}

const BANDWIDTHS = 'result.curves.map(({ model }) => model.bandwidth)';

export function density(program: Program, run: Run): void {
  if (run.call.flags.joint) analyse(program, run, 'jointDensity', 'result.grid.bandwidth');
  else analyse(program, run, 'density', BANDWIDTHS);
}

export function smooth(program: Program, run: Run): void {
  analyse(program, run, 'smooth', BANDWIDTHS, run.context.flags.target);
}
