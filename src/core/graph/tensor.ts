// The operations that a model's scoring is written in for export. ONNX and SQL are both derived from them.

type Numbers = ArrayLike<number>;

/** A tensor, or a constant: one number, or one for each column. */
export type Operand = Tensor | number | Numbers;

export type Unary = 'sqrt' | 'exp' | 'log' | 'abs' | 'floor' | 'sin';
export type Binary = 'plus' | 'minus' | 'times' | 'over' | 'min' | 'max' | 'power';
export type Reduction = 'sum' | 'min' | 'max';

/** What a kernel is a function of. */
export type Measure = 'product' | 'squared distance' | 'manhattan';

export type Operation =
  | { op: 'number' | 'date'; column: string }
  | { op: 'category'; column: string; codes: ReadonlyMap<string, number>; otherwise: number }
  | { op: 'constant'; values: Numbers }
  | { op: Unary | Binary | 'join' | 'if below' | 'if missing' }
  | { op: 'reduce'; by: Reduction }
  | { op: 'pick'; indices: readonly number[] }
  | { op: 'product'; weights: readonly Numbers[] }
  | { op: 'search' | 'look up'; tables: readonly Numbers[] }
  | { op: 'require'; lows: Numbers; highs: Numbers; messages: readonly string[] }
  | ({ op: 'kernel sums' } & KernelSums);

/** fₖ(x) = Σᵢ weights[k][i] × profile(measure(x, basis[i])). */
export interface KernelSums {
  basis: readonly Numbers[];
  weights: readonly Numbers[];
  measure: Measure;
  /** Made of elementwise operations, with single numbers for constants. */
  profile(measured: Tensor): Tensor;
}

/**
 * Some columns of doubles, a row for each row that is scored, as the operation that makes them. Elementwise
 * operations repeat an operand of one column. A missing value gives a missing result, except from `min`, `max`
 * and the operations that compare or look up, where the result is unspecified.
 */
export class Tensor {
  readonly operation: Operation;
  readonly operands: readonly Tensor[];
  readonly width: number;

  constructor(operation: Operation, operands: readonly Operand[] = [], width?: number) {
    this.operation = operation;
    this.operands = operands.map(toTensor);
    this.width = width ?? Math.max(1, ...this.operands.map((each) => each.width));
  }

  plus = (other: Operand) => this.#with('plus', other);
  minus = (other: Operand) => this.#with('minus', other);
  times = (other: Operand) => this.#with('times', other);
  over = (other: Operand) => this.#with('over', other);
  min = (other: Operand) => this.#with('min', other);
  max = (other: Operand) => this.#with('max', other);
  power = (exponent: number) => (exponent === 1 ? this : this.#with('power', exponent));
  /** An elementwise function. */
  map = (name: Unary) => this.#with(name);

  ifBelow(bound: Operand, then: Operand, otherwise: Operand): Tensor {
    return this.#with('if below', bound, then, otherwise);
  }

  ifMissing(then: Operand, otherwise: Operand = this): Tensor {
    return this.#with('if missing', then, otherwise);
  }

  /** One column, from all those of each row. */
  reduce(by: Reduction): Tensor {
    return this.width === 1 ? this : new Tensor({ op: 'reduce', by }, [this], 1);
  }

  /** Some of the columns, in any order and any number of times. */
  pick(indices: Iterable<number>): Tensor {
    const listed = [...indices];
    return new Tensor({ op: 'pick', indices: listed }, [this], listed.length);
  }

  /** A column for each array of weights: the weighted sum of these columns. */
  product(weights: readonly Numbers[]): Tensor {
    return new Tensor({ op: 'product', weights }, [this], weights.length);
  }

  /** For each column, how many of its own ascending edges are at most the value. */
  search(edges: readonly Numbers[]): Tensor {
    return new Tensor({ op: 'search', tables: edges }, [this]);
  }

  /** For each column, the item of its own table at this zero-based index. */
  lookUp(tables: readonly Numbers[]): Tensor {
    return new Tensor({ op: 'look up', tables }, [this]);
  }

  kernelSums(sums: KernelSums): Tensor {
    return new Tensor({ op: 'kernel sums', ...sums }, [this], sums.weights.length);
  }

  /**
   * The same values. A row with one outside its column's bounds stops a query with that column's message, and
   * in ONNX, which has no errors, gets missing results.
   */
  require(lows: number | Numbers, highs: number | Numbers, message: (column: number) => string): Tensor {
    const each = (bounds: number | Numbers) =>
      typeof bounds === 'number' ? new Float64Array(this.width).fill(bounds) : bounds;
    const messages = Array.from({ length: this.width }, (_, j) => message(j));
    return new Tensor({ op: 'require', lows: each(lows), highs: each(highs), messages }, [this]);
  }

  #with(op: Unary | Binary | 'if below' | 'if missing', ...others: Operand[]): Tensor {
    return new Tensor({ op }, [this, ...others]);
  }
}

export function toTensor(operand: Operand): Tensor {
  if (operand instanceof Tensor) return operand;
  const values = typeof operand === 'number' ? [operand] : operand;
  return new Tensor({ op: 'constant', values }, [], values.length);
}

/** Tensors side by side. */
export function join(tensors: readonly Tensor[]): Tensor {
  const filled = tensors.filter(({ width }) => width > 0);
  const width = filled.reduce((total, each) => total + each.width, 0);
  return filled.length === 1 ? filled[0] : new Tensor({ op: 'join' }, filled, width);
}

/** Every tensor that these are made from, and themselves, each after its operands. */
export function inOrder(
  roots: readonly Tensor[],
  isKnown: (tensor: Tensor) => boolean = () => false,
): Tensor[] {
  const done = new Set<Tensor>();
  const pending = [...roots];
  while (pending.length > 0) {
    const top = pending[pending.length - 1];
    const needed = done.has(top) || isKnown(top) ? [] : top.operands.filter((each) => !done.has(each));
    for (const each of needed) pending.push(each);
    if (needed.length === 0) done.add(pending.pop() as Tensor);
  }
  return [...done].filter((tensor) => !isKnown(tensor));
}
