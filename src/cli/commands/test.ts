import { planOrdinate } from '../../analysis/ordinate.ts';
import { withoutKeywords } from '../../analysis/roles.ts';
import { effectOptions, PERMUTATIONS, POWERS } from '../../analysis/test-effect/options.ts';
import { planTestEffect } from '../../analysis/test-effect.ts';
import { optionsOf } from '../../core/decisions.ts';
import { MOST_GROUPS_PAIRED } from '../../machines/inference/pairwise.ts';
import { defineCommand } from '../framework/command.ts';
import { flag, shared, withDefault } from '../framework/flags.ts';
import { counted } from '../framework/messages.ts';
import { readSampleSheet, tableFlags } from '../input/samples.ts';
import { driverTable, effectTable, summaryOf } from '../machines/effects.ts';
import { kernelFlags, kernelOf } from '../machines/kernel.ts';
import { componentsFor, pictureFlags, reportSpace, spaceFlags } from '../machines/space.ts';

export default defineCommand({
  summary: 'Test whether samples differ by group or with a number, and find the features that do',
  description:
    'A PERMANOVA that follows the design of the study: its covariates, subjects, strata, time order and sequencing depth. Writes a table of results.',
  examples: [
    'kernelkit test table.qza --metadata metadata.tsv --target diagnosis --covariates age,sex --blocks subject --drivers taxa.csv',
    'kernelkit test unifrac.qza --metadata metadata.tsv --target ph --strata site',
  ],
  options: {
    covariates: flag.names('columns to adjust for'),
    blocks: flag.text(
      'NAME|none',
      "the column of each sample's subject, cage or site (default: found from the repeats)",
    ),
    strata: flag.text('NAME', 'compare samples only within these, such as visits or runs'),
    order: flag.text(
      'NAME|rows|none',
      'the time order of serially dependent samples (default: found from the data)',
    ),
    permute: flag.choice(
      ['within', 'whole'],
      'exchange values within blocks, or whole blocks (default: by the design)',
    ),
    method: flag.choice(
      ['mmd', 'hsic'],
      'test groups, or a number (default: groups for text or a few whole numbers)',
    ),
    pairwise: flag.switch(
      `test each pair of groups too (default: for 3 to ${MOST_GROUPS_PAIRED} groups)`,
      true,
    ),
    ...spaceFlags,
    power: flag.values<number[]>('A,B', `radial: the powers to test at once (default: ${POWERS})`),
    depth: flag.value<number | 'none'>(
      'N|none',
      'thin the counts to this depth (default: the least, if depth differs)',
    ),
    fdr: flag.number(
      withDefault('the false discovery rate of the drivers; 1 lists every feature', effectOptions.fdr),
    ),
    permutations: flag.number(
      `the number of rearrangements (default: ${PERMUTATIONS.usual}; past ${counted(PERMUTATIONS.largeFrom, 'sample')}, ${PERMUTATIONS.large})`,
      'N',
    ),
    seed: shared.seed,
  },
  flags: {
    target: { ...shared.target, help: 'the column of groups or numbers to test' },
    ...tableFlags,
    ...kernelFlags,
    drivers: flag.outputFile('write the features that differ'),
    ...pictureFlags,
  },
  async run(context) {
    const { target, drivers, axes, ellipses } = context.flags;
    const { covariates = [], blocks, strata, order } = context.options;
    const named = [blocks, strata, order].map(withoutKeywords);
    const sheet = await readSampleSheet(context, [...covariates, ...named]);
    context.rows = sheet;
    const result = await context.run(
      planTestEffect(sheet, target, { ...context.options, kernel: kernelOf(context.flags) }),
    );
    reportSpace(context, result);
    const { selection, decisions, notes, warnings, values, ordinationOptions, ...facts } = result;
    const chosen = optionsOf(decisions);
    const design = { method: chosen.method, blocks: chosen.blocks === 'none' ? undefined : chosen.blocks };
    context.report({ ...design, ...facts }, ...summaryOf(result));
    await context.write(effectTable(result));
    if (drivers !== undefined) await context.writeTable(drivers, driverTable(result));
    await context.plot(async ({ plotEffect }) => {
      const components = componentsFor(axes);
      const ordination = await context.run(planOrdinate(sheet, { ...ordinationOptions, components }));
      return plotEffect(result, ordination, { axes, ellipses });
    });
  },
});
