// The keys and values of a Parquet or Arrow file. https://pandas.pydata.org/docs/development/developer.html
type Metadata = ReadonlyMap<string, string>;

interface Pandas {
  /** The names of stored columns, or a range. */
  index_columns: unknown[];
  columns: { field_name?: string; name?: string }[];
  column_indexes?: unknown[];
}

/** Other programs' copies of the schema, which they trust over the file's own, and which would be out of date. */
const SCHEMA_COPY =
  /^(?:ARROW:schema|org\.apache\.spark\.sql\.parquet\.row\.metadata|(?:parquet\.)?avro\.schema|iceberg\.schema|parquet\.proto\..*|huggingface)$/;

function pandasOf(metadata: Metadata | undefined): Pandas | undefined {
  try {
    const pandas = JSON.parse(metadata?.get('pandas') ?? '{}');
    return Array.isArray(pandas.index_columns) && Array.isArray(pandas.columns) ? pandas : undefined;
  } catch {
    return undefined;
  }
}

/** The columns that hold a data frame's index. */
export const indexColumns = (metadata: Metadata | undefined) => new Set(pandasOf(metadata)?.index_columns);

/** The metadata for a table with these columns, of which those that are `copied` still have their types. */
export function updatedMetadata(
  metadata: Metadata | undefined,
  columns: readonly { name: string; copied: boolean }[],
): Map<string, string> {
  const updated = new Map([...(metadata ?? [])].filter(([key]) => !SCHEMA_COPY.test(key)));
  const pandas = pandasOf(metadata);
  if (!pandas) return updated;
  const copied = new Map(columns.map((column) => [column.name, column.copied]));
  const described = new Map(
    pandas.columns.map((column) => [String(column?.field_name ?? column?.name), column]),
  );
  const plain = (name: string) => ({
    name: described.get(name)?.name === null ? null : (described.get(name)?.name ?? name),
    field_name: name,
    pandas_type: 'object',
    numpy_type: 'object',
    metadata: null,
  });
  return updated.set(
    'pandas',
    JSON.stringify({
      ...pandas,
      index_columns: pandas.index_columns.filter((name) => typeof name !== 'string' || copied.has(name)),
      // The labels of the columns may have been numbers or tuples, which a new one is not.
      column_indexes: columns.every(({ name }) => described.has(name)) ? pandas.column_indexes : [],
      columns: columns.map(({ name }) => (copied.get(name) && described.get(name)) || plain(name)),
    }),
  );
}
