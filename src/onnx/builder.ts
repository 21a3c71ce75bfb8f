import type { Attribute, Contents, Initializer, Node, OnnxGraph } from './protobuf.ts';

/** Collects the nodes and constants of a graph, and names their values. */
export class GraphBuilder {
  readonly #nodes: Node[] = [];
  readonly #initializers: Initializer[] = [];
  readonly #prefix: string;
  #named = 0;

  /** `taken` are the names of the inputs, which no other value may have. */
  constructor(taken: readonly string[]) {
    let prefix = '_';
    while (taken.some((name) => name.startsWith(prefix))) prefix += '_';
    this.#prefix = prefix;
  }

  /** A builder for the body of a loop, which may read this graph's values and so needs other names. */
  nested(): GraphBuilder {
    return new GraphBuilder([this.#prefix]);
  }

  /** A name that no value has yet. */
  name(kind = 'value'): string {
    return `${this.#prefix}${kind}${this.#named++}`;
  }

  /** Adds a node, and gives the name of its first output. Unless they are named, it has one. */
  add(
    type: string,
    inputs: readonly string[],
    attributes: Record<string, Attribute> = {},
    ...names: string[]
  ): string {
    const outputs = names.length ? names : [this.name(type)];
    const domain = type === 'LabelEncoder' ? 'ai.onnx.ml' : '';
    this.#nodes.push({ type, domain, inputs, outputs, attributes });
    return outputs[0];
  }

  constant(contents: Contents, shape: readonly number[] = [contents.length]): string {
    const name = this.name('constant');
    this.#initializers.push({ name, shape, contents });
    return name;
  }

  toGraph(name: string, ports: Pick<OnnxGraph, 'inputs' | 'outputs'>): OnnxGraph {
    return { name, nodes: this.#nodes, initializers: this.#initializers, ...ports };
  }

  /** Doubles, one for each column of a tensor. */
  perColumn(values: ArrayLike<number>): string {
    return this.constant(Float64Array.from(values), [values.length, 1]);
  }

  /** A matrix of doubles, from its rows. */
  matrix(rows: readonly ArrayLike<number>[], width: number): string {
    const values = new Float64Array(rows.length * width);
    for (const [i, row] of rows.entries()) values.set(row, i * width);
    return this.constant(values, [rows.length, width]);
  }

  /** Axes, sizes or indices. */
  whole(values: readonly number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }
}
