// Either version of BIOM becomes the sheet that `biom convert --to-tsv` writes: a row for each feature.
import { BiomSheet, samplePlace } from '../../composition/features.ts';
import { show } from '../../core/errors.ts';
import { type Cell, cellsOf } from '../../schema/cells.ts';
import { Field, type Locator } from '../../schema/field.ts';
import { toNames } from '../bounds/header.ts';
import { badFile, LIMITS, overLimit } from '../limits.ts';

export interface BiomAxes {
  features: string[];
  samples: string[];
  /** Each feature's lineage, with semicolons between the ranks. */
  taxonomy: string[] | undefined;
  /** Columns with a cell for each sample. */
  metadata: [string, Cell[]][];
}

/** Builds the sheet. `fill` calls `add` with the zero-based feature and sample of each value. */
export function toBiomSheet(
  { features, samples, taxonomy, metadata }: BiomAxes,
  source: string,
  fill: (add: (feature: number, sample: number, value: number) => void) => void,
): BiomSheet {
  requireBiomFits(features.length, samples.length, source);
  const names = toNames(['#OTU ID', ...samples, ...(taxonomy ? ['taxonomy'] : [])], source);
  const columns = samples.map(() => new Float64Array(features.length));
  fill((feature, sample, value) => {
    if (!isIndex(feature, features.length) || !isIndex(sample, samples.length)) {
      throw notBiom(
        source,
        `it has a value at row ${show(feature)}, column ${show(sample)}, outside the table`,
      );
    }
    if (!Number.isFinite(value)) throw notBiom(source, `sample ${show(samples[sample])} has ${show(value)}`);
    columns[sample][feature] += value;
  });
  const place: Locator = (row) => `feature ${show(features[row])} of ${source}`;
  const fields = [features, ...columns, ...(taxonomy ? [taxonomy] : [])].map(
    (values, j) => new Field({ name: names[j], cells: cellsOf(values), place }),
  );
  const sheet = new BiomSheet(fields, { source });
  sheet.sampleFields = metadata.map(
    ([name, cells]) => new Field({ name, cells: cellsOf(cells), place: samplePlace(samples, source) }),
  );
  return sheet;
}

/** Refuses a table whose dense form would pass the limits. */
export function requireBiomFits(features: number, samples: number, source: string): void {
  const remedy = 'Filter or collapse it first, as with `qiime feature-table filter-features`.';
  if (samples > LIMITS.columns) throw overLimit(`${source} has ${samples} samples`, LIMITS.columns, remedy);
  if (features > MAX_FEATURES) throw overLimit(`${source} has ${features} features`, MAX_FEATURES, remedy);
  if (features * samples <= LIMITS.cells) return;
  throw overLimit(
    `${source} has too many cells, at ${features} features by ${samples} samples`,
    LIMITS.cells,
    remedy,
  );
}

const MAX_FEATURES = 2_000_000;

export function notBiom(source: string, cause: string) {
  return badFile(`${source} is not a valid BIOM table: ${cause}.`);
}

function isIndex(index: number, length: number): boolean {
  return Number.isInteger(index) && index >= 0 && index < length;
}
