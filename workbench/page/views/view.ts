import type { FieldType } from '../../../src/schema/field.ts';
import type { Call, CommandName, Typed } from '../../call.ts';
import type { ColumnInfo, Overview } from '../../engine/overview.ts';
import type { Input } from '../input.ts';

export interface ViewProps {
  overview: Overview;
  input: Input;
  onChange(input: Input): void;
  /** The flags to start from. */
  presets: Typed;
  /** A call on the open table. There is none while the view is hidden, or no column is chosen. */
  callOf(command: CommandName, flags: Typed, unsaved?: boolean): Call | undefined;
}

/** The names of the columns of some types, but for those that have another role. */
export function namesOf(
  columns: readonly ColumnInfo[],
  types: readonly FieldType[],
  ...taken: unknown[]
): string[] {
  return columns
    .filter(({ name, type }) => types.includes(type) && !taken.includes(name))
    .map(({ name }) => name);
}

/** The names of the columns that can stand for groups or classes. */
export function groupingsOf(columns: readonly ColumnInfo[]): string[] {
  return columns.filter(({ grouping }) => grouping).map(({ name }) => name);
}

/** The last column, if it looks like labels, which a method should not take for a measurement. */
export function labelOf(columns: readonly ColumnInfo[]): string | undefined {
  const last = columns.at(-1);
  return last?.grouping && columns.length > 1 ? last.name : undefined;
}
