// Any table of samples, in either orientation, as one sheet with its metadata.
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { optionError, parseOptions } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import { cellsOf } from '../../schema/cells.ts';
import { chooseFields, type SelectOptions } from '../../schema/choose.ts';
import { Field } from '../../schema/field.ts';
import { select } from '../../schema/select.ts';
import { Sheet } from '../../schema/sheet.ts';
import { describesSamples } from './abundances.ts';
import {
  type FeatureTable,
  type FeatureTableOptions,
  featureTableOptions,
  narrow,
  toFeatureTable,
} from './feature-table.ts';
import { featureColumn, isFeatureTable } from './features.ts';
import {
  besideEachOther,
  bestKey,
  identifiersIn,
  indexIdentifiers,
  joinMetadata,
  takeCells,
} from './metadata.ts';
import { isLineage, isStacked, ranksOf, taxonName } from './taxa.ts';

export interface SamplesOptions extends FeatureTableOptions, Pick<SelectOptions, 'columns' | 'exclude'> {
  /** Columns with other roles, such as a target. They are kept out of the data. */
  roles?: readonly (string | undefined)[];
  /** Whether the rows of an ordinary table are compositions. Those of a feature table always are. */
  compositional?: boolean;
}

export interface Samples {
  /** A row for each sample, with its metadata. */
  sheet: Sheet;
  /** The columns of measurements. None for an ordinary table without metadata, which is left as it is. */
  parts: string[] | undefined;
  /** A short name for each of those. */
  taxa: string[] | undefined;
  /** Whether the file had a row for each feature. */
  transposed: boolean;
  notes: string[];
}

/** Turns a feature table, or an ordinary table with metadata or filters, into a sheet of samples. */
export function toSamples(
  sheet: Sheet,
  { compositional, columns, exclude, roles, ...options }: SamplesOptions = {},
): Samples {
  const settings = parseOptions(featureTableOptions, options);
  if (isFeatureTable(sheet, settings.metadata)) {
    const table = toFeatureTable(sheet, options);
    const all = withCounts(table);
    const column = roles?.find((name) => name !== undefined && !all.find(name));
    if (column !== undefined) {
      const remedy = settings.metadata
        ? `They have ${showAll(table.metadata.names, 20)}.`
        : 'Join some with option metadata.';
      throw new KernelkitError(
        'column-mismatch',
        `The samples' metadata have no column ${show(column)}. ${remedy}`,
        { column },
      );
    }
    const chosen = chooseFields(all, { columns: columns ?? table.counts.names, exclude, roles });
    const taxa = new Map(table.counts.names.map((name, j) => [name, table.taxa[j]]));
    const parts = chosen.map(({ name }) => name);
    return {
      sheet: all,
      parts,
      taxa: parts.map((name) => taxa.get(name) ?? name),
      transposed: true,
      notes: table.notes,
    };
  }
  for (const name of [
    'level',
    'taxonomy',
    ...(compositional ? [] : (['minDepth', 'minPrevalence'] as const)),
  ] as const) {
    const need = name.startsWith('min')
      ? 'compositions: set option geometry'
      : 'a table with a row for each feature';
    if (options[name] !== undefined) throw optionError(name, `given only for ${need}`, options[name]);
  }
  const { metadata } = settings;
  if (!compositional && !metadata)
    return { sheet, parts: undefined, taxa: undefined, transposed: false, notes: [] };

  const key = keyOf(sheet, metadata);
  const own = (names?: readonly (string | undefined)[]) =>
    names?.filter(
      (name): name is string => name !== undefined && !!(sheet.find(name) || !metadata?.find(name)),
    );
  const choice = { columns, exclude: own(exclude), roles: own([...(roles ?? []), key?.name]) };
  if (!compositional) return withMetadata(sheet, key as Field, choice, settings);
  const numeric = chooseFields(sheet, choice);
  const aside = columns || numeric.every(describesSamples) ? [] : numeric.filter(describesSamples);
  const { data, rows, notes } = select(sheet, {
    columns: numeric.filter((field) => !aside.includes(field)).map(({ name }) => name),
    complete: true,
  });
  const unused = `Not taken as parts, by their names: ${showAll(aside.map(({ name }) => name))}. Option columns can name the parts.`;
  const ids = key && identifiersIn(key);
  const samples = Array.from(rows, (row) => ids?.[row] || sheet.place(row));
  const others = sheet.drop(data.names).fields.map((field) => takeCells(field, rows));
  const table = narrow(
    {
      counts: data,
      samples,
      taxa: data.names.map((name) => (isLineage(name) ? taxonName(name) : name)),
      metadata: new Sheet(others, sheet),
      notes: aside.length > 0 ? [unused, ...notes] : [...notes],
    },
    settings,
  );
  const parts = [...table.counts.names];
  return { sheet: withCounts(table), parts, taxa: table.taxa, transposed: false, notes: table.notes };
}

/** The column that names the samples: the one that the metadata know, or else the first of identifiers. */
function keyOf(sheet: Sheet, metadata: Sheet | undefined): Field | undefined {
  if (!metadata) return sheet.fields.find(({ type }) => type === 'identifier');
  const { key } = bestKey(sheet.fields, identifiersIn(metadata.fields[0]));
  indexIdentifiers(key, 'Sample');
  return key;
}

function withMetadata(
  sheet: Sheet,
  key: Field,
  choice: SelectOptions,
  options: FeatureTableOptions,
): Samples {
  const { kept, fields, notes } = joinMetadata(identifiersIn(key), options.metadata as Sheet, options);
  const own =
    kept.length === sheet.rowCount ? sheet.fields : sheet.fields.map((field) => takeCells(field, kept));
  const joined = besideEachOther([...own, ...fields], sheet.source);
  const parts = chooseFields(choice.columns ? joined : sheet, choice).map(({ name }) => name);
  return { sheet: joined, parts, taxa: parts, transposed: false, notes };
}

function withCounts({ counts, metadata, samples }: FeatureTable): Sheet {
  const taken = new Set(metadata.names);
  const clash = counts.names.find((name) => taken.has(name));
  if (clash !== undefined) {
    throw new KernelkitError(
      'invalid-file',
      `${show(clash)} names both a feature and a column of metadata. Rename one.`,
    );
  }
  const place = metadata.fields[0]?.place ?? ((row: number) => samples[row]);
  const parts = counts.columns.map(
    (values, j) => new Field({ name: counts.names[j], cells: cellsOf(values), place }),
  );
  return new Sheet([...metadata.fields, ...parts], metadata);
}

/**
 * A feature table as a sheet of the features that a model was fitted on, at the rank that their names show.
 * One that the table lacks was counted 0 times.
 */
export function toModelSamples(
  sheet: Sheet,
  names: readonly string[],
  taxonomy?: Sheet,
): Pick<Samples, 'sheet' | 'notes'> {
  const depths = new Set(names.map((name) => ranksOf(name).length));
  const [depth] = depths;
  const ids = identifiersIn(featureColumn(sheet));
  const wanted = new Set(names);
  const byRank =
    depths.size === 1 && names.some(isLineage) && (isStacked(ids) || !ids.some((id) => wanted.has(id)));
  const table = toFeatureTable(sheet, { taxonomy, level: byRank ? depth : undefined });
  const present = new Map(table.counts.names.map((name, j) => [name, table.counts.columns[j]]));
  const shared = names.filter((name) => present.has(name)).length;
  if (shared === 0) {
    throw new KernelkitError(
      'column-mismatch',
      `${sheet.source} has none of the model's features, such as ${show(names[0])}.`,
    );
  }
  const zeros = new Float64Array(table.samples.length);
  const counts = new Table(
    names.map((name) => present.get(name) ?? zeros),
    names,
  );
  const notes = [
    shared < names.length &&
      `${sheet.source} lacks ${names.length - shared} of the model's ${names.length} features, which count as 0.`,
    shared < present.size &&
      `Ignored ${present.size - shared} features of ${sheet.source} that the model does not use.`,
  ];
  return { sheet: withCounts({ ...table, counts }), notes: notes.filter((note) => note !== false) };
}
