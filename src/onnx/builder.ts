import type { Attribute, Contents, Initializer, Node } from './protobuf.ts';

/** Collects the nodes and constants of a graph, and names their values. */
export class GraphBuilder {
  readonly nodes: Node[] = [];
  readonly initializers: Initializer[] = [];
  readonly #prefix: string;

  /** `taken` are the names of the inputs, which no other value may have. */
  constructor(taken: readonly string[]) {
    let prefix = '_';
    while (taken.some((name) => name.startsWith(prefix))) prefix += '_';
    this.#prefix = prefix;
  }

  /** Adds a node, and gives the name of its output. */
  add(
    type: string,
    inputs: readonly string[],
    attributes: Record<string, Attribute> = {},
    name?: string,
  ): string {
    const output = name ?? `${this.#prefix}${type}${this.nodes.length}`;
    this.nodes.push({
      type,
      domain: type === 'LabelEncoder' ? 'ai.onnx.ml' : '',
      inputs,
      output,
      attributes,
    });
    return output;
  }

  constant(contents: Contents, shape: readonly number[] = [contents.length]): string {
    const name = `${this.#prefix}constant${this.initializers.length}`;
    this.initializers.push({ name, shape, contents });
    return name;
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
