import { requireLength } from '../core/checks.ts';
import {
  COLUMNS,
  type ColumnSpec,
  type Data,
  onlyColumn,
  type RawColumns,
  toColumns,
} from '../core/columns.ts';
import { DEFAULT, type Decision, GIVEN } from '../core/decisions.ts';
import { KernelkitError, showAll } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { parseOptions } from '../core/options.ts';
import { sequence } from '../core/random.ts';
import { frozen, type Reading, type Schema } from '../core/schema.ts';
import { gather, Table } from '../core/table.ts';
import type { Cell } from './cells.ts';
import {
  type ColumnOptions,
  choose,
  isCategorical,
  type Role,
  type SelectOptions,
  selectOptions,
  type Unused,
  withTypes,
} from './choose.ts';
import type { Field } from './field.ts';
import { completeRows } from './gaps.ts';
import { defined } from './infer.ts';
import { readingNotes, unusedNote } from './notes.ts';
import { countTexts, findRespellings, type Spellings } from './respell.ts';
import { type Columns, entriesOf, type Sheet, toSheet } from './sheet.ts';
import { allNumeric } from './survey.ts';

export { type ColumnOptions, type Role, type SelectOptions, selectOptions };

type Values = Float64Array | (string | null)[];

/**
 * Picks the columns that a method needs out of any table, and puts its results back beside the rest.
 *
 * @example const chosen = select(sheet, { complete: true }); chosen.append({ cluster: fitDbscan(chosen.data).labels })
 */
export function select(data: Data, options: SelectOptions = {}): Selection {
  const { columns, exclude, types } = options;
  parseOptions(selectOptions, { columns, exclude, types });
  return new Selection(withTypes(toSheet(data), types), options);
}

/** Some columns and rows of a sheet. What it gives and takes has a value for each row that was kept. */
export class Selection {
  readonly sheet: Sheet;
  /** The chosen columns, as the file spells them. */
  readonly names: readonly string[];
  /** How each of them was read. */
  readonly schema: Schema;
  /** The numeric ones among them, with their schema. */
  readonly data: Table;
  /** The target's name, as the file spells it, if it is a column. */
  readonly target: string | undefined;
  /** The number of rows that were left out for a missing value. */
  readonly leftOut: number;
  /** The chosen columns as a fitted model spells them, if there is one. */
  readonly #modelNames: readonly string[];
  readonly #options: SelectOptions;
  readonly #columns: Values[];
  readonly #named: boolean;
  readonly #unused: () => Unused[];
  readonly #gappy: string[];
  #rows: Int32Array | undefined;
  readonly #given = new Map<Role, Field>();
  /** The columns that have been read as numbers, and as labels, with what there is to say of their spellings. */
  readonly #numeric = new Set<Field>();
  readonly #labelled = new Map<Field, Spellings>();

  /** @internal */
  constructor(sheet: Sheet, options: SelectOptions) {
    const { fitted, complete, target, roles = [], required: needed = [] } = options;
    const { fields, unused } = choose(
      sheet,
      fitted?.named ? { columns: fitted.names, ...defined(options) } : options,
    );
    this.sheet = sheet;
    this.names = fields.map((field) => field.name);
    this.target = typeof target === 'string' ? sheet.field(target).name : undefined;
    this.#modelNames = fitted?.named && fitted.names.length === fields.length ? fitted.names : this.names;
    this.#options = options;
    this.#unused = unused;
    // Rows that came without names are matched by position later, unless some of their columns are left out.
    this.#named = sheet.named || fields.length < sheet.fields.length || !fields[0]?.made;

    const saved = fitted?.schema?.length === fields.length ? fitted.schema : undefined;
    const whole = fields.map((field, j): Values => {
      if (saved) return field.read(saved[j]);
      return isCategorical(sheet, field, options)
        ? this.unified(field, field.texts())
        : this.numbersOf(field);
    });
    const required = new Map<Field, ArrayLike<unknown>>(
      complete === true ? fields.map((field, j) => [field, whole[j]]) : [],
    );
    for (const role of complete ? [target, ...roles, ...needed] : []) {
      const field = role === undefined ? undefined : this.field(role);
      if (field)
        required.set(
          field,
          field.type === 'number' && allNumeric(field.tally) ? field.numbers() : field.texts(),
        );
    }
    const { rows, gappy } = completeRows(sheet.rowCount, required);
    this.#rows = rows;
    this.leftOut = rows ? sheet.rowCount - rows.length : 0;
    this.#gappy = gappy;
    this.#columns = whole.map((values) => this.kept(values));
    this.schema = saved ?? fields.map((field, j) => readingOf(field, this.#columns[j]));
    const numeric = <Item>(items: readonly Item[]) =>
      items.filter((_, j) => whole[j] instanceof Float64Array);
    const columns = numeric(this.#columns) as Float64Array[];
    this.data = new Table(
      columns,
      this.#named || columns.length < fields.length ? numeric(this.#modelNames) : undefined,
      numeric(this.schema),
    );
  }

  /** The index in the sheet of each row that was kept. */
  get rows(): Int32Array {
    this.#rows ??= sequence(this.sheet.rowCount);
    return this.#rows;
  }

  /** The columns that are not used and have no role, each with the reason. */
  get unused(): Unused[] {
    return this.#unused();
  }

  /** The options `columns` and `types` that repeat this choice. */
  get decisions(): Decision[] {
    const { columns, types } = this.#options;
    return [
      {
        option: 'columns',
        value: this.names,
        reason: columns ? GIVEN : (unusedNote(this.unused) ?? DEFAULT),
      },
      ...(types ? [{ option: 'types', value: types, reason: GIVEN }] : []),
    ];
  }

  /** Sentences about cells that could have been read otherwise, and last about the rows that were left out. */
  get notes(): readonly string[] {
    const leftOut = `Left out ${this.leftOut} of ${this.sheet.rowCount} rows, for missing values in ${showAll(this.#gappy)}.`;
    return [
      ...readingNotes([...this.#numeric], [...this.#labelled.keys()]),
      ...[...this.#labelled.values()].flatMap(({ notes }) => notes),
      ...(this.leftOut ? [leftOut] : []),
    ];
  }

  /** Sentences about labels that look alike, but are kept apart. */
  get warnings(): readonly string[] {
    return [...this.#labelled.values()].flatMap(({ warnings }) => warnings);
  }

  /** The chosen columns by name, categories included, as a pipeline takes them. They carry their schema. */
  get mixed(): Record<string, Values> {
    const names = this.#modelNames;
    const plain = Object.fromEntries(names.map((name, j) => [name, this.#columns[j]]));
    const own = { names, named: this.#named, schema: this.schema, columns: this.#columns };
    const give = (wanted?: ColumnSpec): RawColumns =>
      !wanted?.named || !own.named || wanted.names === names ? own : toColumns({ ...plain }, wanted);
    return Object.defineProperty(plain, COLUMNS, { value: give });
  }

  /** The column that has a role; by default, the target. */
  field(role = this.requireTarget()): Field {
    if (typeof role === 'string') return this.sheet.field(role);
    let field = this.#given.get(role);
    if (field) return field;
    const name = role === this.#options.target ? 'target' : 'the given column';
    const cells = onlyColumn(toColumns(role), name);
    requireLength(cells, this.sheet.rowCount, name);
    [field] = toSheet({ [name]: cells }).fields;
    this.#given.set(role, field);
    return field;
  }

  /** Any column as numbers; by default, the target. */
  numbers(role?: Role): Float64Array {
    return this.kept(this.numbersOf(this.field(role)));
  }

  /** Any column as labels; by default, the target. A missing one is `null`, unless `complete` left it out. */
  labels(role?: Role): Label[] {
    const field = this.field(role);
    return this.kept(this.unified(field, field.labels())) as Label[];
  }

  /** Any column as its type has it: numbers and dates as {@link numbers}, and the others as {@link labels}. */
  values(role?: Role): Float64Array | Label[] {
    const field = this.field(role);
    const { type, declared } = field;
    const numeric = type === 'number' || type === 'date' || (!declared && field.evidence.counts);
    return numeric ? this.numbers(role) : this.labels(role);
  }

  /** Where a kept row stands in its file. */
  place(row: number): string {
    return this.sheet.place(this.rows[row]);
  }

  /** The whole sheet with these columns added. They are empty in the rows that were left out. */
  append(columns: Columns): Sheet {
    return this.sheet.append(this.align(columns));
  }

  /** The whole sheet with these values in the columns of the same names. */
  replace(columns: Columns): Sheet {
    return this.sheet.replace(this.align(columns));
  }

  /** The columns that were not chosen, followed by these, as for scores that stand in for the data. */
  substitute(columns: Columns): Sheet {
    return this.sheet.drop(this.names).append(this.align(columns));
  }

  /** Spreads columns over all the sheet's rows, with gaps where rows were left out. */
  align(columns: Columns): Columns {
    if (!this.leftOut) return columns;
    const { rowCount } = this.sheet;
    const spread = entriesOf(columns).map(([name, values]) => {
      const all: Record<number, Cell | undefined> =
        values instanceof Float64Array
          ? new Float64Array(rowCount).fill(Number.NaN)
          : Array(rowCount).fill(null);
      for (let i = 0; i < this.rows.length; i++) all[this.rows[i]] = values[i];
      return [name, all];
    });
    return Object.fromEntries(spread);
  }

  private numbersOf(field: Field): Float64Array {
    this.#numeric.add(field);
    return field.numbers();
  }

  private unified<L extends Label | null>(field: Field, given: L[]): L[] {
    // One batch cannot tell which spellings are rare.
    const spellings =
      field.settled?.spellings ?? findRespellings(field.name, countTexts(field.settled ? [] : given));
    this.#labelled.set(field, spellings);
    return spellings.respellings.size > 0
      ? given.map((label) => (spellings.respellings.get(label) as L) ?? label)
      : given;
  }

  private kept<Items extends Float64Array | unknown[]>(items: Items): Items {
    if (!this.leftOut) return items;
    return (
      items instanceof Float64Array ? gather(items, this.rows) : Array.from(this.rows, (row) => items[row])
    ) as Items;
  }

  private requireTarget(): Role {
    if (this.#options.target !== undefined) return this.#options.target;
    throw new KernelkitError(
      'invalid-option',
      `Option target must name one of ${showAll(this.sheet.names, 20)}.`,
    );
  }
}

function readingOf(field: Field, values: Values): Reading {
  if (values instanceof Float64Array) return frozen(field.reading);
  return frozen({
    ...field.readingAs('category'),
    levels: [...new Set(values)].filter((label) => label !== null).sort(),
  });
}
