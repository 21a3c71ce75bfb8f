import { planAssessment } from '../../analysis/supervised/assess.ts';
import type { Task } from '../../analysis/supervised/options.ts';
import { isRaster } from '../input/pictures.ts';
import { readSampleSheet } from '../input/samples.ts';
import { kernelOf } from '../machines/kernel.ts';
import type { SupervisedContext } from './flags.ts';
import { reportAssessment } from './summary.ts';

/** Reads, calls `classify` or `regress`, reports and writes. */
export async function runAssessment(context: SupervisedContext, task: Task): Promise<void> {
  const { target, kernel, degree } = context.flags;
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
  // `--degree` is the method's own unless the kernel is polynomial.
  const isPolynomial = kernel === 'polynomial';
  const options = {
    ...context.options,
    kernel: kernelOf({ ...context.flags, degree: isPolynomial ? degree : undefined }),
    degree: isPolynomial ? undefined : degree,
  };
  const assessment = await context.run(planAssessment(task, sheet, target, options));
  context.decide(assessment.decisions);
  context.note(...assessment.notes);
  context.warn(...assessment.warnings);
  await context.save(assessment.model);
  await context.plot((plots) => plots.plotAssessment(assessment));
  reportAssessment(context, assessment);
  await context.write(assessment.output);
}
