import type { IcaModel } from '../../pursuit/ica/model.ts';
import { planIca } from '../../pursuit/ica.ts';
import { chooseFields } from '../../schema/choose.ts';
import type { Field } from '../../schema/field.ts';
import { CLOCK_NAME } from '../../schema/headings.ts';
import type { Sheet } from '../../schema/sheet.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { aligned, counted, listed } from '../framework/messages.ts';
import { measurementsAmong } from '../input/measurements.ts';
import { isPicture } from '../input/pictures.ts';
import { readBlends, writeLayers } from '../pursuit/layers.ts';

const options = {
  components: flag.number(
    'the number of sources (default: the rank of the data, or fewer for a wide table)',
    'N',
  ),
  differences: flag.switch('learn from the changes between rows (default: for pictures only)', true),
  maxIterations: flag.number('the most steps in each round of the search (default: 200)', 'N'),
  seed: shared.seed,
};

const flags = {
  remove: flag.names('write the channels without these sources, in place of the sources', 'ic1,ic2'),
  time: flag.text('NAME', 'the clock, which is no channel (default: a column that looks like one)'),
  columns: shared.columns,
  exclude: shared.exclude,
  target: flag.text('NAME', 'a column of labels, which is no channel'),
  model: shared.model,
  plot: shared.plot,
};

type IcaContext = Context<typeof options, typeof flags>;

export default defineCommand({
  summary: 'Separate mixed channels or pictures into independent sources',
  description:
    'The sources ic1, ic2, … take the place of the channels. PNG files of one size are blends of the same layers, and --output layer.png writes those to layer-ic1.png, layer-ic2.png, ….',
  examples: [
    'kernelkit ica ecg.csv --output sources.csv --plot sources.svg',
    'kernelkit ica ecg.csv --remove ic1,ic2 --output cleaned.csv',
    'kernelkit ica first.png second.png --output layer.png',
  ],
  options,
  flags,
  async run(context) {
    const model = await (context.files.some(isPicture) ? unmixPictures(context) : unmixTable(context));
    await context.save(model);
    const { columns, components, negentropies, rank, converged, means, mixing, unmixing } = model;
    context.report(
      { columns: columns.names, components, rank, converged, negentropies, means, mixing, unmixing },
      `Found ${counted(components.length, 'source')} in ${listed(columns.names)}.`,
      ...aligned([
        ['source', 'negentropy'],
        ...components.map((name, k) => [name, negentropies[k].toFixed(3)]),
      ]),
    );
  },
});

/** A source may be typed as `ic2`, `IC2` or `2`. */
export const sourceName = (typed: string) => typed.toLowerCase().replace(/^(?=\d)/, 'ic');

async function unmixTable(context: IcaContext): Promise<IcaModel> {
  const sheet = await context.read();
  const { remove, time = findClock(sheet, context) } = context.flags;
  const { columns = measurementsAmong(context, chooseFields(sheet, { ...context.flags, roles: [time] })) } =
    context.flags;
  const rows = context.select(sheet, { columns, complete: true, roles: [time] });
  const model = await context.run(planIca(rows.data, context.options));
  const unwanted = remove?.map(sourceName);
  await context.write(
    unwanted ? rows.replace(model.remove(rows.data, unwanted)) : rows.substitute(model.transform(rows.data)),
  );
  await context.plot((plots) => plots.plotSources(rows.data, model, time ? rows.numbers(time) : undefined));
  context.report({ rows: rows.data.rowCount });
  return model;
}

async function unmixPictures(context: IcaContext): Promise<IcaModel> {
  const blends = await readBlends(context);
  const model = await context.run(planIca(blends.data, { differences: true, ...context.options }));
  await writeLayers(context, blends, model.transform(blends.data));
  await context.plot((plots) => plots.plotSources(blends.data, model));
  return model;
}

function findClock(sheet: Sheet, context: IcaContext): string | undefined {
  const clock = context.flags.columns ? undefined : chooseFields(sheet, context.flags).find(isClock);
  if (clock)
    context.note(`Took "${clock.name}" as the clock. To make it a channel, name it in option columns.`);
  return clock?.name;
}

/** Whether a column always rises, and either does so in even steps or is named for time. */
function isClock(field: Field): boolean {
  const values = field.numbers().filter((value) => !Number.isNaN(value));
  const step = (values[values.length - 1] - values[0]) / (values.length - 1);
  const slack = CLOCK_NAME.test(field.name) ? Infinity : step / 2;
  const keepsPace = (value: number, row: number) =>
    value > values[row] && Math.abs(value - values[row] - step) <= slack;
  return values.length > 10 && values.subarray(1).every(keepsPace);
}
