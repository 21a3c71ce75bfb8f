import { planAssessment } from '../../analysis/supervised/assess.ts';
import type { Task } from '../../analysis/supervised/options.ts';
import { isRaster } from '../input/pictures.ts';
import { readSampleSheet } from '../input/samples.ts';
import type { SupervisedContext } from './flags.ts';
import { reportAssessment } from './summary.ts';

/** Reads, calls `classify` or `regress`, reports and writes. */
export async function runAssessment(context: SupervisedContext, task: Task): Promise<void> {
  const { target } = context.flags;
  const { group, time, weights, categories = [], coordinates = [] } = context.options;
  const rasters = context.files.filter(isRaster);
  const tables = context.files.filter((path) => !isRaster(path));
  let sheet = await readSampleSheet(
    context,
    [group, time, weights, ...categories, ...coordinates],
    tables.length > 0 ? tables : rasters,
  );
  if (tables.length > 0 && rasters.length > 0)
    sheet = await (await import('../maps/covariates.ts')).withRasters(context, sheet, rasters, coordinates);
  context.rows = sheet;
  const options = { ...context.options, ...kernelOptions(context.flags) };
  const assessment = await context.run(planAssessment(task, sheet, target, options));
  context.decide(assessment.decisions);
  context.note(...assessment.notes);
  context.warn(...assessment.warnings);
  await context.save(assessment.model);
  await context.plot((plots) => plots.plotAssessment(assessment));
  reportAssessment(context, assessment);
  await context.write(assessment.output);
}

/** The kernel, if a flag describes one. `--degree` is the method's own unless the kernel is polynomial. */
function kernelOptions({ kernel, gamma, kappa, degree, constant }: SupervisedContext['flags']): object {
  const own = kernel === 'polynomial' ? { gamma, kappa, constant, degree } : { gamma, kappa, constant };
  const given = Object.entries({ type: kernel, ...own }).filter(([, value]) => value !== undefined);
  return {
    kernel: given.length > 0 ? { type: 'rbf', ...Object.fromEntries(given) } : undefined,
    degree: kernel === 'polynomial' ? undefined : degree,
  };
}
