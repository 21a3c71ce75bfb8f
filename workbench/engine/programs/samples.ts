import type { Geometry } from '../../../src/cli/input/samples.ts';
import { geometrySteps, kernelOf } from '../../../src/cli/machines/flags.ts';
import type { Run } from '../execute.ts';
import { code, type Program } from './program.ts';
import { column, flagsOf, readSamples, writeTable } from './tables.ts';

type MachineFlags = Parameters<typeof kernelOf>[0] & { pairwise?: boolean };

/** Reads the samples and maps them, and gives the data and the kernel for a kernel method. */
function prepare(program: Program, run: Run) {
  const flags = flagsOf<MachineFlags>(run);
  const geometry = run.context.summary.facts.geometry as Geometry;
  readSamples(program, run, geometry, [flags.target, run.context.summary.facts.blocks]);
  const mapped = geometrySteps(geometry, flags.zeros).length > 0;
  const data = mapped
    ? program.call('clr', code('rows.data'), { zeros: flags.zeros ?? 'half-minimum' })
    : code('rows.data');
  return { data, kernel: kernelOf(flags, geometry) };
}

export function ordinate(program: Program, run: Run): void {
  const { data, kernel } = prepare(program, run);
  program.add(`const model = ${program.call('fitKernelPca', data, { kernel, ...run.context.options })};`);
  writeTable(program, run, 'rows.substitute(model.scores)');
}

export function test(program: Program, run: Run): void {
  const { data, kernel } = prepare(program, run);
  const { target, pairwise } = flagsOf<MachineFlags>(run);
  const { method, blocks, permutations, exact } = run.context.summary.facts;
  const options = {
    kernel,
    permutations: Number(permutations) + Number(exact),
    ...run.context.options,
    blocks: column('labels', blocks),
  };
  const result =
    method === 'mmd'
      ? program.call('mmdTest', data, column('labels', target), { ...options, pairwise })
      : program.call('hsicTest', data, column('numbers', target), options);
  program.add(`const { statistic, pValue } = ${result};`, 'console.log(statistic, pValue);');
}
