import type { FieldType } from '../../../src/schema/field.ts';
import type { Call, CommandName, FileRole, FileRoles, Typed } from '../../call.ts';
import type { ColumnInfo, Overview } from '../../engine/overview.ts';
import type { SetFlags } from '../hooks.ts';

/** What Data has in common with the other views. */
export interface Shared {
  files: FileRoles;
  /** The names of the open files, whether they have a role or not. */
  opened: readonly string[];
  onAdd(file: File, role: FileRole): void;
  onRole(name: string, role: FileRole | undefined): void;
  /** One section of the state: the flags in force, and the way to change them. */
  settings(section: string, presets?: Typed): [Typed, SetFlags];
}

export interface ViewProps extends Shared {
  overview: Overview;
  callOf(command: CommandName, flags: Typed, more?: Partial<Call>): Call | undefined;
}

/** A call on the open files, with those of `flags` that its command takes. There is none while no column is ticked. */
export function callOf(
  { overview, files, reading }: { overview: Overview; files: FileRoles; reading: Typed },
  command: CommandName,
  flags: Typed,
  more: Partial<Call> = {},
): Call | undefined {
  if (flags.columns && listOf(flags.columns).length === 0) return undefined;
  const infos = overview.flags[command];
  const joins = infos.some(({ key }) => key === 'metadata');
  const seen = new Set(joins ? allNames(overview) : overview.names);
  const { types, ...read } = reading;
  const all: Typed = {
    ...{ metadata: files.metadata, taxonomy: files.taxonomy },
    ...Object.fromEntries(
      Object.entries(flags).filter(([name]) => !infos.find(({ key }) => key === name)?.file),
    ),
    types: listOf(types).filter((pair) => seen.has(pair.slice(0, pair.lastIndexOf('=')))),
  };
  const taken = Object.entries(all).filter(
    ([name, value]) => infos.some(({ key }) => key === name) && listOf(value).length > 0,
  );
  const { file = files.table as string } = more;
  // Another file has its own layout.
  return {
    command,
    ...more,
    file,
    flags: { ...Object.fromEntries(taken), ...(file === files.table && read) },
  };
}

/** A flag's value as a list of names. */
export const listOf = (value: Typed[string]): string[] =>
  value === undefined || value === '' ? [] : [value].flat().map(String);

/** The columns of a sample: the table's own unless those are samples themselves, and the metadata's. */
export const sampleColumns = ({ featureTable, columns, metadata }: Overview) => [
  ...(featureTable ? [] : columns),
  ...metadata,
];

/** Their names, with all those of a very wide table. */
export const allNames = ({ featureTable, names, metadata }: Overview) => [
  ...(featureTable ? [] : names),
  ...namesOf(metadata),
];

/** The names of some columns, or of those among them that have one of these types. */
export function namesOf(columns: readonly ColumnInfo[], ...types: FieldType[]): string[] {
  return columns.filter(({ type }) => types.length === 0 || types.includes(type)).map(({ name }) => name);
}

/** The names of the columns that can stand for groups or classes. */
export function groupingsOf(columns: readonly ColumnInfo[], ...types: FieldType[]): string[] {
  return namesOf(
    columns.filter(({ grouping }) => grouping),
    ...types,
  );
}
