// The statements that read a command's rows, and that write its table.
import { productName } from '../../call.ts';
import type { Run } from '../execute.ts';
import { code, literal, type Program } from './program.ts';

/** The flags of a run, as the command parsed them. */
export const flagsOf = <Flags>({ context }: Run) => context.flags as Flags & Run['context']['flags'];

/** Adds `sheet`, and `rows` chosen from it as the command chose them. */
export function readRows(program: Program, run: Run): void {
  program.add(`const sheet = await ${program.call('readFileSheet', run.call.file, run.context.reading)};`);
  selectRows(program, run);
}

/** The same for a command that takes compositions. `roles` are the columns that are not measurements. */
export function readSamples(program: Program, run: Run, geometry: unknown, roles: unknown[]): void {
  const { metadata, columns, exclude, dropUnmatched, level, minDepth, minPrevalence } =
    flagsOf<Record<string, unknown>>(run);
  if (geometry === 'none' && metadata === undefined) {
    readRows(program, run);
    return;
  }
  const { reading } = run.context;
  const { missing, encoding } = reading;
  const options = {
    metadata: metadata && code(`await ${program.call('readFileSheet', metadata, { missing, encoding })}`),
    compositional: geometry !== 'none' || undefined,
    roles: present(roles),
    ...{ columns, exclude, dropUnmatched, level, minDepth, minPrevalence },
  };
  program.add(
    `const table = await ${program.call('readFileSheet', run.call.file, reading)};`,
    `const { sheet, parts } = ${program.call('toSamples', code('table'), options)};`,
  );
  selectRows(program, run, !run.call.flags.categories);
}

function selectRows(program: Program, { sheet, choice }: Run, byParts = false): void {
  const { columns, exclude, roles, text, ...others } = choice;
  const options = {
    columns: byParts ? code('parts') : columns && shortly(columns, sheet.names),
    exclude: byParts ? undefined : present(exclude),
    roles: present(roles),
    text: typeof text === 'object' ? present(text) : text,
    ...others,
  };
  program.add(`const rows = ${program.call('select', code('sheet'), options)};`);
}

/** A list of most of a sheet's columns is written as those that it leaves out. */
function shortly(columns: readonly string[], all: readonly string[]) {
  const chosen = new Set(columns);
  const inOrder = all.filter((name) => chosen.has(name)).join('\0') === columns.join('\0');
  if (!inOrder || columns.length < 6 || 2 * columns.length < all.length) return columns;
  return code(`sheet.drop(${literal(all.filter((name) => !chosen.has(name)))}).names`);
}

function present(names: readonly unknown[] = []) {
  const given = [...new Set(names)].filter((name) => name !== undefined);
  return given.length > 0 ? given : undefined;
}

/** A column of `rows`, if it is named. */
export function column(as: 'numbers' | 'labels', name: unknown) {
  return name === undefined ? undefined : code(`rows.${as}(${literal(name)})`);
}

export function writeTable(program: Program, { call }: Run, table: string): void {
  program.add(`await ${program.call('writeFileSheet', productName(call, 'output'), code(table))};`);
}
