// The messages of onnx.proto that a graph needs. Each number is a field's number there.
import protobuf from 'protobufjs/minimal.js';

/** ONNX 1.14, which onnxruntime has read since 1.15. */
const IR_VERSION = 8;
const OPERATOR_SETS = { '': 18, 'ai.onnx.ml': 2 };

export const ELEMENT = { uint8: 2, int32: 6, int64: 7, string: 8, bool: 9, double: 11 } as const;

export type Contents = Float64Array | Int32Array | BigInt64Array | readonly string[];

export interface Initializer {
  name: string;
  shape: readonly number[];
  contents: Contents;
}

/** A whole number, a list of whole numbers or of texts, or the body of a loop. */
export type Attribute = number | readonly number[] | readonly string[] | OnnxGraph;

export interface Node {
  type: string;
  domain: keyof typeof OPERATOR_SETS;
  inputs: readonly string[];
  outputs: readonly string[];
  attributes: Readonly<Record<string, Attribute>>;
}

/** An input or output. A dimension is a size, or the name of one that may vary. */
export interface Port {
  name: string;
  element: number;
  shape: readonly (number | string)[];
}

export interface OnnxGraph {
  name: string;
  nodes: readonly Node[];
  initializers: readonly Initializer[];
  inputs: readonly Port[];
  outputs: readonly Port[];
}

/** A field's number, and a whole number, text, bytes or a message. */
type Field = readonly [number, number | string | Uint8Array | readonly Field[]];

const repeated = <Item>(id: number, items: readonly Item[], value: (item: Item) => Field[1]): Field[] =>
  items.map((item) => [id, value(item)]);

const same = <Item>(item: Item) => item;

export function encodeModel(graph: OnnxGraph, metadata: Readonly<Record<string, string>>): Uint8Array {
  const domains = Object.entries(OPERATOR_SETS).filter(([domain]) => usesDomain(graph, domain));
  const writer = protobuf.Writer.create();
  write(writer, [
    [1, IR_VERSION],
    [2, 'kernelkit'],
    [7, graphProto(graph)],
    ...repeated(8, domains, pair),
    ...repeated(14, Object.entries(metadata), pair),
  ]);
  return new Uint8Array(writer.finish());
}

const isGraph = (value: Attribute): value is OnnxGraph => typeof value === 'object' && 'nodes' in value;

function usesDomain({ nodes }: OnnxGraph, domain: string): boolean {
  const inside = (value: Attribute) => isGraph(value) && usesDomain(value, domain);
  return nodes.some((node) => node.domain === domain || Object.values(node.attributes).some(inside));
}

function graphProto({ name, nodes, initializers, inputs, outputs }: OnnxGraph): Field[] {
  return [
    ...repeated(1, nodes, nodeProto),
    [2, name],
    ...repeated(5, initializers, tensorProto),
    ...repeated(11, inputs, valueInfoProto),
    ...repeated(12, outputs, valueInfoProto),
  ];
}

function pair([key, value]: [string, string | number]): Field[] {
  return [
    [1, key],
    [2, value],
  ];
}

function nodeProto({ type, domain, inputs, outputs, attributes }: Node): Field[] {
  return [
    ...repeated(1, inputs, same),
    ...repeated(2, outputs, same),
    [4, type],
    ...repeated(5, Object.entries(attributes), attributeProto),
    [7, domain],
  ];
}

function attributeProto([name, value]: [string, Attribute]): Field[] {
  const [INT, GRAPH, INTS, STRINGS] = [2, 5, 7, 8];
  const typed = (type: number, fields: Field[]): Field[] => [[1, name], ...fields, [20, type]];
  if (typeof value === 'number') return typed(INT, [[3, value]]);
  if (isGraph(value)) return typed(GRAPH, [[6, graphProto(value)]]);
  const [type, id] = typeof value[0] === 'string' ? [STRINGS, 9] : [INTS, 8];
  return typed(type, repeated<string | number>(id, value, same));
}

function tensorProto({ name, shape, contents }: Initializer): Field[] {
  const head = (element: number): Field[] => [...repeated(1, shape, same), [2, element], [8, name]];
  if (!ArrayBuffer.isView(contents)) return [...head(ELEMENT.string), ...repeated(6, contents, same)];
  const type =
    contents instanceof Float64Array ? 'double' : contents instanceof Int32Array ? 'int32' : 'int64';
  return [
    ...head(ELEMENT[type]),
    [9, new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength)],
  ];
}

function valueInfoProto({ name, element, shape }: Port): Field[] {
  const dimensions = repeated(1, shape, (size) => [[typeof size === 'number' ? 1 : 2, size]]);
  const tensorType: Field[] = [
    [1, element],
    [2, dimensions],
  ];
  return [
    [1, name],
    [2, [[1, tensorType]]],
  ];
}

function write(writer: protobuf.Writer, fields: readonly Field[]): void {
  const [VARINT, DELIMITED] = [0, 2];
  for (const [id, value] of fields) {
    writer.uint32((id << 3) | (typeof value === 'number' ? VARINT : DELIMITED));
    if (typeof value === 'number') writer.int64(value);
    else if (typeof value === 'string') writer.string(value);
    else if (value instanceof Uint8Array) writer.bytes(value);
    else {
      write(writer.fork(), value);
      writer.ldelim();
    }
  }
}
