import { GEOMETRIES } from '../../analysis/geometry.ts';
import { isFeatureTable } from '../../composition/features.ts';
import { isShared } from '../../composition/samples.ts';
import type { Level } from '../../composition/taxa.ts';
import { zeroMethod } from '../../composition/zeros.ts';
import type { ColumnSpec } from '../../core/columns.ts';
import { toModelSamples, toSamples } from '../../io/microbiome/samples.ts';
import { collectBatches, readSheet } from '../../io/read.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { Context } from '../framework/context.ts';
import { type Flags, flag } from '../framework/flags.ts';

/** The flags that join and filter the samples as they are read. */
export const tableFlags = {
  metadata: flag.inputFile('a table about the samples, joined by identifier'),
  dropUnmatched: flag.switch('leave out the samples that the metadata lack'),
  where: {
    ...flag.names(
      'keep only such samples, as in site=gut,tongue or "month<=6". May be repeated',
      'CONDITION',
    ),
    parse: (text: string, earlier: unknown = []) => [...(earlier as string[]), text],
  },
  taxonomy: flag.inputFile("the features' lineages, if the table has none"),
  level: flag.value<Level>('RANK', 'add features up to a rank, from kingdom to species'),
  minDepth: flag.number('leave out samples whose counts add up to less', 'N'),
  minPrevalence: flag.number('leave out features found in less than this share of the samples', 'SHARE'),
};

export const geometryFlag = flag.choice(
  GEOMETRIES,
  'treat rows as compositions (default: radial for feature tables, and for sparse counts or shares)',
);

export const zerosFlag = flag.choice(zeroMethod.options, 'clr: how zeros are replaced');

/** The flags of every command that takes compositions. */
export const sampleFlags = { geometry: geometryFlag, ...tableFlags };

/** Reads the command's files as a sheet of samples. `roles` names the columns, besides the target, that are no data. */
export async function readSampleSheet(
  context: Context<Flags, typeof tableFlags>,
  roles: readonly (string | undefined)[] = [],
  paths: readonly string[] = context.files,
): Promise<Sheet> {
  const { dropUnmatched, where, level, minDepth, minPrevalence, metadata, taxonomy } = context.flags;
  const { columns, exclude, target } = { ...context.options, ...context.flags };
  const { sheet, notes } = toSamples(await context.read(paths), {
    columns,
    exclude,
    dropUnmatched,
    where,
    level,
    minDepth,
    minPrevalence,
    roles: [target, ...roles],
    metadata: await readBeside(context, metadata),
    taxonomy: await readBeside(context, taxonomy),
  });
  context.note(...notes);
  return sheet;
}

/** The batches that a model is applied to. A feature table is read whole, and becomes one batch of samples. */
export async function* modelBatches(
  context: Context<Flags, Pick<typeof tableFlags, 'taxonomy'>>,
  paths: readonly string[],
  { names, named }: ColumnSpec,
): AsyncGenerator<Sheet> {
  const batches = context.batches(paths);
  for await (const first of batches) {
    if (!named || !(isShared(first) || (!first.find(names[0]) && isFeatureTable(first)))) {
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
