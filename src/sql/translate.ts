// Tensors as SQL: a term for each column. A missing value is NULL.
import { inOrder, type KernelSums, type Operation, Tensor } from '../core/graph/tensor.ts';
import { type Dialect, double, numberOrNull } from './dialect.ts';
import { asColumn, balanced, compound, sql, type Term } from './terms.ts';

const plus = (a: Term, b: Term) => sql`(${a} + ${b})`;

const ELEMENTWISE: Partial<Record<Operation['op'], (...operands: Term[]) => Term>> = {
  plus,
  minus: (a, b) => sql`(${a} - ${b})`,
  times: (a, b) => sql`(${a} * ${b})`,
  over: (a, b) => sql`(${a} / nullif(${b}, 0e0))`,
  min: (a, b) => sql`least(${a}, ${b})`,
  max: (a, b) => sql`greatest(${a}, ${b})`,
  power: (a, b) => sql`power(${a}, ${b})`,
  sqrt: (a) => sql`sqrt(${a})`,
  exp: (a) => sql`exp(${a})`,
  log: (a) => sql`ln(${a})`,
  abs: (a) => sql`abs(${a})`,
  floor: (a) => sql`CAST(floor(${a}) AS DOUBLE)`,
  sin: (a) => sql`sin(${a})`,
  'if below': (a, bound, then, otherwise) =>
    sql`CASE WHEN ${a} < ${bound} THEN ${then} ELSE ${otherwise} END`,
  'if missing': (a, then, otherwise) => sql`CASE WHEN ${a} IS NULL THEN ${then} ELSE ${otherwise} END`,
};

/** What each kind of measure adds up, over the columns of a row and of a basis row. */
const MEASURES = {
  product: (a: Term, b: Term) => sql`${a} * ${b}`,
  'squared distance': (a: Term, b: Term) => sql`(${a} - ${b}) * (${a} - ${b})`,
  manhattan: (a: Term, b: Term) => sql`abs(${a} - ${b})`,
};

export class Translator {
  /** Each is `WHEN … THEN` an error. */
  readonly refusals: Term[] = [];
  readonly #dialect: Dialect;
  readonly #terms = new Map<Tensor, readonly Term[]>();

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  termsOf(tensor: Tensor): readonly Term[] {
    for (const each of inOrder([tensor], (known) => this.#terms.has(known)))
      this.#terms.set(each, this.#translate(each));
    return this.#terms.get(tensor) as Term[];
  }

  /** The item of a list at a zero-based index. */
  item(list: string, index: Term): Term {
    const [before, after] = this.#dialect.item(list);
    return compound([before, sql`CAST(${index} AS INT) + 1`, after]);
  }

  #translate({ operation, operands, width }: Tensor): readonly Term[] {
    const dialect = this.#dialect;
    const inputs = operands.map((operand) => this.#terms.get(operand) as Term[]);
    const [x] = inputs;
    switch (operation.op) {
      case 'number':
        return [asColumn(numberOrNull(operation.column, dialect))];
      case 'date':
        return [asColumn(`CAST(${dialect.milliseconds(dialect.identifier(operation.column))} AS DOUBLE)`)];
      case 'category': {
        const text = `trim(CAST(${dialect.identifier(operation.column)} AS ${dialect.textType}))`;
        const cases = [...operation.codes].map(
          ([key, code]) => `WHEN ${dialect.text(key)} THEN ${double(code)}`,
        );
        const otherwise = double(operation.otherwise);
        return [
          cases.length
            ? asColumn(`CASE coalesce(${text}, '') ${cases.join(' ')} ELSE ${otherwise} END`)
            : otherwise,
        ];
      }
      case 'constant':
        return Array.from(operation.values, double);
      case 'join':
        return inputs.flat();
      case 'pick':
        return operation.indices.map((j) => x[j]);
      case 'reduce':
        return [balanced(x, ELEMENTWISE[operation.by === 'sum' ? 'plus' : operation.by] as typeof plus)];
      case 'product':
        return operation.weights.map((weights) => {
          const terms = x.flatMap((term, j) => (weights[j] ? [sql`${term} * ${double(weights[j])}`] : []));
          return terms.length ? sql`(${balanced(terms, plus)})` : double(0);
        });
      case 'search':
        return operation.tables.map((edges, j) => this.#bisect(x[j], edges));
      case 'look up':
        return operation.tables.map((table, j) => this.item(dialect.numbers(table), x[j]));
      case 'kernel sums':
        return this.#kernelSums(x, operation);
      case 'require':
        for (const [j, message] of operation.messages.entries()) {
          const [low, high] = [double(operation.lows[j]), double(operation.highs[j])];
          this.refusals.push(
            sql`\n  WHEN ${x[j]} < ${low} OR ${x[j]} > ${high} THEN ${dialect.fail(message)}`,
          );
        }
        return x;
      default: {
        const apply = ELEMENTWISE[operation.op] as (...operands: Term[]) => Term;
        return Array.from({ length: width }, (_, j) => apply(...inputs.map((terms) => terms[j] ?? terms[0])));
      }
    }
  }

  /** The number of edges up to x, a binary digit at a time. Engines plan as many nested cases far more slowly. */
  #bisect(x: Term, edges: ArrayLike<number>): Term {
    let count: Term = double(0);
    for (let step = 2 ** Math.floor(Math.log2(edges.length)); step >= 1; step /= 2) {
      const length = 1 + Math.floor(edges.length / (2 * step));
      const probes = Float64Array.from({ length }, (_, i) => edges[(2 * i + 1) * step - 1]);
      const probe = this.item(this.#dialect.numbers(probes), count);
      count = sql`(2 * ${count} + CASE WHEN ${x} >= ${probe} THEN 1 ELSE 0 END)`;
    }
    return count;
  }

  /** The basis is a list of lists, so the query holds each number once and no expression for each basis row. */
  #kernelSums(x: readonly Term[], { basis, weights, measure, profile }: KernelSums): Term[] {
    const { list, numbers, item, transform, lambda, dot } = this.#dialect;
    const [before, after] = item('kernelkit_row');
    const gaps = x.map((term, j) =>
      MEASURES[measure](asColumn(sql`coalesce(${term}, 0e0)`), inline(`${before}${j + 1}${after}`)),
    );
    const parameter = new Tensor({ op: 'constant', values: [] });
    this.#terms.set(parameter, [inline('kernelkit_measure')]);
    const kernelValues = asColumn(
      `${transform}(${transform}(${list(basis.map(numbers))}, ${lambda('kernelkit_row')} `,
      balanced(gaps, plus),
      `), ${lambda('kernelkit_measure')} `,
      this.termsOf(profile(parameter))[0],
      ')',
    );
    return weights.map((own) => {
      const [start, end] = dot(numbers(own));
      return compound([start, kernelValues, end]);
    });
  }
}

const inline = (text: string): Term => ({ parts: [text], scope: 'inline' });
