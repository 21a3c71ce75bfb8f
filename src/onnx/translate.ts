// Tensors as ONNX nodes. Each is held as [columns, rows], so that a column is contiguous.
import { concatenate } from '../core/arrays.ts';
import { inOrder, type KernelSums, type Tensor } from '../core/graph/tensor.ts';
import type { GraphBuilder } from './builder.ts';
import { ELEMENT } from './protobuf.ts';
import { searchByLookUps } from './search.ts';

const ELEMENTWISE = {
  plus: 'Add',
  minus: 'Sub',
  times: 'Mul',
  over: 'Div',
  min: 'Min',
  max: 'Max',
  power: 'Pow',
  sqrt: 'Sqrt',
  exp: 'Exp',
  log: 'Log',
  abs: 'Abs',
  floor: 'Floor',
  sin: 'Sin',
};
const REDUCTIONS = { sum: 'ReduceSum', min: 'ReduceMin', max: 'ReduceMax' };

/** A squared distance below this share of the squared lengths is their rounding error: the rows are equal. */
const ROUNDING = 1e-14;

export class Translator {
  /** For each requirement, 1 in the rows that break it. */
  readonly refusals: string[] = [];
  /** The most columns of any tensor so far. */
  widest = 1;
  readonly #graph: GraphBuilder;
  readonly #inputs: ReadonlyMap<string, string>;
  readonly #names = new Map<Tensor, string>();
  readonly #positions = new Map<string, string>();

  /** `inputs` has the name of each column's value. */
  constructor(graph: GraphBuilder, inputs: ReadonlyMap<string, string>) {
    this.#graph = graph;
    this.#inputs = inputs;
  }

  /** The name of a tensor's value, after adding the nodes that it needs. */
  nameOf(tensor: Tensor): string {
    for (const each of inOrder([tensor], (known) => this.#names.has(known)))
      this.#names.set(each, this.#translate(each));
    return this.#names.get(tensor) as string;
  }

  #translate({ operation, operands, width }: Tensor): string {
    const graph = this.#graph;
    const inputs = operands.map((operand) => this.#names.get(operand) as string);
    const [x] = inputs;
    this.widest = Math.max(this.widest, width);
    const input = (column: string) => this.#inputs.get(column) as string;
    const asRow = (column: string) => graph.add('Unsqueeze', [column, graph.whole([0])]);
    switch (operation.op) {
      case 'number':
      case 'date':
        return asRow(input(operation.column));
      case 'category': {
        const { column, codes, otherwise } = operation;
        // An encoder needs at least one key.
        const entries = codes.size ? [...codes] : [['', otherwise] as const];
        const encoded = graph.add('LabelEncoder', [input(column)], {
          keys_strings: entries.map(([text]) => text),
          values_int64s: entries.map(([, code]) => code),
          default_int64: otherwise,
        });
        return asRow(graph.add('Cast', [encoded], { to: ELEMENT.double }));
      }
      case 'constant':
        return graph.perColumn(operation.values);
      case 'join':
        return width ? graph.add('Concat', inputs, { axis: 0 }) : '';
      case 'pick':
        return graph.add('Gather', [x, graph.whole(operation.indices)], { axis: 0 });
      case 'if below':
        return graph.add('Where', [graph.add('Less', inputs.slice(0, 2)), ...inputs.slice(2)]);
      case 'if missing':
        return graph.add('Where', [graph.add('Equal', [x, x]), inputs[2], inputs[1]]);
      case 'reduce':
        return graph.add(REDUCTIONS[operation.by], [x, graph.whole([0])]);
      case 'product':
        return graph.add('MatMul', [graph.matrix(operation.weights, operands[0].width), x]);
      case 'search':
        return this.nameOf(searchByLookUps(operands[0], operation.tables));
      case 'look up':
        return this.#lookUp(x, operation.tables);
      case 'kernel sums':
        return this.#kernelSums(operands[0], operation);
      case 'require': {
        const below = graph.add('Less', [x, graph.perColumn(operation.lows)]);
        const above = graph.add('Greater', [x, graph.perColumn(operation.highs)]);
        const broken = graph.add('Cast', [graph.add('Or', [below, above])], { to: ELEMENT.int32 });
        this.refusals.push(graph.add('ReduceMax', [broken, graph.whole([0])]));
        return x;
      }
      default:
        return graph.add(ELEMENTWISE[operation.op], inputs);
    }
  }

  /** The tables lie end to end. Indices are held within their own, since a missing one casts to any number. */
  #lookUp(index: string, tables: readonly ArrayLike<number>[]): string {
    const graph = this.#graph;
    const lengths = Int32Array.from(tables, ({ length }) => length);
    const key = `${index} ${lengths}`;
    if (!this.#positions.has(key)) {
      const perColumn = (values: Int32Array) => graph.constant(values, [values.length, 1]);
      const starts = new Int32Array(lengths.length);
      for (let j = 1; j < starts.length; j++) starts[j] = starts[j - 1] + lengths[j - 1];
      const whole = graph.add('Cast', [index], { to: ELEMENT.int32 });
      const atLeast = graph.add('Max', [whole, perColumn(Int32Array.of(0))]);
      const held = graph.add('Min', [atLeast, perColumn(lengths.map((length) => length - 1))]);
      const placed = graph.add('Add', [held, perColumn(starts)]);
      this.#positions.set(key, graph.add('Reshape', [placed, graph.whole([-1])]));
    }
    const items = graph.constant(concatenate(tables));
    const found = graph.add('GatherElements', [items, this.#positions.get(key) as string]);
    return graph.add('Reshape', [found, graph.whole([tables.length, -1])]);
  }

  #kernelSums(x: Tensor, { basis, weights, measure, profile }: KernelSums): string {
    if (measure === 'manhattan') {
      const gaps = Array.from({ length: x.width }, (_, j) => x.pick([j]).minus(basis.map((row) => row[j])));
      const distances = gaps.map((gap) => gap.map('abs')).reduce((sum, gap) => sum.plus(gap));
      return this.nameOf(profile(distances).product(weights));
    }
    const products = x.product(basis);
    if (measure === 'product') return this.nameOf(profile(products).product(weights));
    const ownLengths = basis.map((row) => Array.from(row).reduce((sum, value) => sum + value * value, 0));
    const lengths = x.times(x).reduce('sum').plus(ownLengths);
    const squares = products.times(-2).plus(lengths);
    return this.nameOf(profile(squares.ifBelow(lengths.times(ROUNDING), 0, squares)).product(weights));
  }
}
