import type { ColumnSpec } from '../../core/columns.ts';
import { abundancesIn, describesSamples } from '../../io/microbiome/abundances.ts';
import { isFeatureTable } from '../../io/microbiome/features.ts';
import { type Samples, toModelSamples, toSamples } from '../../io/microbiome/samples.ts';
import type { Level } from '../../io/microbiome/taxa.ts';
import { collectBatches, readSheet } from '../../io/read.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { Context } from '../framework/context.ts';
import { type Flags, flag } from '../framework/flags.ts';

export type Geometry = 'radial' | 'clr' | 'none';

/** The flags of every command that takes compositions. */
export const sampleFlags = {
  geometry: flag.choice(
    ['radial', 'clr', 'none'],
    'treat rows as compositions (default: radial for BIOM, QIIME and MetaPhlAn tables, and for sparse OTU counts or shares)',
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
 * `implied` is the geometry that another flag, such as `--power`, asks for. `keepTotals` leaves counts of
 * unknown things as they are, since a row's total may be what predicts.
 */
export async function readSamples(
  context: Context<Flags, typeof sampleFlags>,
  roles: readonly (string | undefined)[] = [],
  { implied, keepTotals = false }: { implied?: Geometry; keepTotals?: boolean } = {},
): Promise<Samples & { geometry: Geometry }> {
  const sheet = await context.read();
  const { dropUnmatched, level, minDepth, minPrevalence, columns, exclude, target } = context.flags;
  const metadata = await readBeside(context, context.flags.metadata);
  const geometry =
    context.flags.geometry ??
    implied ??
    (isFeatureTable(sheet, metadata) ? 'radial' : geometryOf(context, sheet, [target, ...roles], keepTotals));
  const samples = toSamples(sheet, {
    ...{
      columns,
      exclude,
      roles: [target, ...roles],
      dropUnmatched,
      level,
      minDepth,
      minPrevalence,
      metadata,
    },
    taxonomy: await readBeside(context, context.flags.taxonomy),
    compositional: geometry !== 'none',
  });
  context.note(...samples.notes);
  return { ...samples, geometry };
}

/** The geometry of a table with a row for each sample. Flags that are for ordinary tables settle it too. */
function geometryOf(
  context: Context<Flags, Flags>,
  sheet: Sheet,
  roles: (string | undefined)[],
  keepTotals: boolean,
): Geometry {
  const { columns, exclude = [], scale, alpha, spread, kernel } = context.flags;
  const aside = new Set([...roles, ...exclude].map((name) => name !== undefined && sheet.find(name)));
  const kind = abundancesIn(
    (columns?.flatMap((name) => sheet.find(name) ?? []) ?? sheet.fields).filter(
      (field) => field.type === 'number' && !aside.has(field) && !describesSamples(field),
    ),
  );
  if (kind === 'taxa') return 'radial';
  if (!kind || kernel === 'precomputed' || (scale ?? alpha ?? spread) !== undefined) return 'none';
  if (kind === 'doubtful' || (kind === 'tallies' && keepTotals)) {
    context.note(
      "Most values are 0 and none is negative. If the rows are compositions, pass geometry: 'radial'.",
    );
    return 'none';
  }
  context.note(
    `Took the rows for compositions, since they are ${kind === 'shares' ? kind : 'counts'} with many zeros. If they are not, pass geometry: 'none'.`,
  );
  return 'radial';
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
