import type { ColumnSpec } from '../../core/columns.ts';
import { showAll } from '../../core/errors.ts';
import { isFeatureTable } from '../../io/microbiome/features.ts';
import { type Samples, toModelSamples, toSamples } from '../../io/microbiome/samples.ts';
import { isLineage, type Level } from '../../io/microbiome/taxa.ts';
import { collectBatches, readSheet } from '../../io/read.ts';
import type { Sheet } from '../../io/sheet.ts';
import type { Context } from '../framework/context.ts';
import { type Flags, flag } from '../framework/flags.ts';

export type Geometry = 'radial' | 'clr' | 'none';

/** The flags of every command that takes compositions. */
export const sampleFlags = {
  geometry: flag.choice(
    ['radial', 'clr', 'none'],
    'treat rows as compositions (default: radial for BIOM, QIIME and MetaPhlAn tables, and columns of taxa)',
  ),
  metadata: flag.inputFile('a table about the samples, joined by identifier'),
  dropUnmatched: flag.switch('leave out the samples that the metadata lack'),
  taxonomy: flag.inputFile("the features' lineages, if the table has none"),
  level: flag.value<Level>('RANK', 'add features up to a rank, from kingdom to species'),
  minDepth: flag.number('leave out samples whose counts add up to less', 'N'),
  minPrevalence: flag.number('leave out features found in less than this share of the samples', 'SHARE'),
};

/**
 * Reads the command's files as samples. `roles` names the columns, besides the target, that are no data.
 * `implied` is the geometry that another flag, such as `--power`, asks for.
 */
export async function readSamples(
  context: Context<Flags, typeof sampleFlags>,
  roles: readonly (string | undefined)[] = [],
  implied?: Geometry,
): Promise<Samples & { geometry: Geometry }> {
  const sheet = await context.read();
  const {
    geometry = implied ?? (hasTaxonColumns(sheet) ? 'radial' : undefined),
    dropUnmatched,
    level,
    minDepth,
    minPrevalence,
    columns,
    exclude,
    target,
  } = context.flags;
  const samples = toSamples(sheet, {
    ...{ columns, exclude, roles: [target, ...roles], dropUnmatched, level, minDepth, minPrevalence },
    metadata: await readBeside(context, context.flags.metadata),
    taxonomy: await readBeside(context, context.flags.taxonomy),
    compositional: geometry === 'radial' || geometry === 'clr',
  });
  context.note(...samples.notes);
  if (!samples.transposed && !columns)
    context.warn(...(geometry ? doubtfulParts(samples, geometry) : unsuspectedCounts(samples)));
  return { ...samples, geometry: geometry ?? (samples.transposed ? 'radial' : 'none') };
}

/** Whether most columns are named by lineages, so that the rows can only be samples of a community. */
function hasTaxonColumns({ names }: Sheet): boolean {
  return names.filter((name) => isLineage(name) && /[;|]/.test(name)).length > names.length / 2;
}

const NO_PART =
  /^(?:site|station|plot|subject|batch|replicate|group|class|label|age|year|month|day|time|depth|ph)$/i;

function doubtfulParts({ parts = [] }: Samples, geometry: Geometry): string[] {
  const names = geometry === 'none' ? [] : parts.filter((name) => NO_PART.test(name));
  return names.length
    ? [`Took ${showAll(names)} for a part of the composition. If it is none, name it with option exclude.`]
    : [];
}

/** Points out many columns that are never negative and mostly zero. */
function unsuspectedCounts({ sheet }: Samples): string[] {
  const numeric = sheet.fields.slice(0, 300).filter(({ type }) => type === 'number');
  if (numeric.length < 20) return [];
  const values = numeric.flatMap(({ cells }) => [...cells.survey().numbers.subarray(0, 100)]);
  if (values.some((value) => value < 0) || values.filter((value) => value === 0).length < 0.6 * values.length)
    return [];
  return [
    "Most values are 0 and none is negative. If the rows are counts or shares, pass geometry: 'radial'.",
  ];
}

/** The batches that a model is applied to. A feature table is read whole, and becomes one batch of samples. */
export async function* modelBatches(
  context: Context<Flags, Pick<typeof sampleFlags, 'taxonomy'>>,
  paths: readonly string[],
  { names, named }: ColumnSpec,
): AsyncGenerator<Sheet> {
  const batches = context.batches(paths);
  for await (const first of batches) {
    if (!named || first.find(names[0]) || !isFeatureTable(first)) {
      yield first;
      return yield* batches;
    }
    const whole = await collectBatches(
      (async function* () {
        yield first;
        yield* batches;
      })(),
    );
    const { sheet, notes } = toModelSamples(whole, names, await readBeside(context, context.flags.taxonomy));
    context.note(...notes);
    yield sheet;
  }
}

/** A second file has its own layout, so of the reading flags only the spellings apply to it. */
async function readBeside(context: Pick<Context, 'reading' | 'readBytes'>, name: string | undefined) {
  const { missing, encoding } = context.reading;
  return name === undefined
    ? undefined
    : readSheet(await context.readBytes(name), { name, missing, encoding });
}
