/** @module kernelkit/onnx */

import { KernelkitError, show } from '../core/errors.ts';
import type { Model } from '../core/model.ts';
import { type ExportOptions, type Output, scoringGraph } from '../workflow/graph.ts';
import { scoreInBlocks } from './blocks.ts';
import { GraphBuilder } from './builder.ts';
import { ELEMENT, encodeModel, type Port } from './protobuf.ts';
import { Translator } from './translate.ts';

export type { ExportOptions };

const ROWS = 'rows';

/**
 * A model as the bytes of an ONNX file. It has an input of shape [rows] for each column, under its name:
 * doubles, with `NaN` for a gap and dates as milliseconds since 1970, or strings for a category. Its outputs are
 * `transformed`; or `predicted`, with a classifier's `probabilities` or a regression's `lower` and `upper`.
 *
 * @example writeFileSync('scaler.onnx', toOnnx(fitKdi(data)))
 */
export function toOnnx(model: Model, options?: ExportOptions): Uint8Array {
  const { inputs, outputs } = scoringGraph(model, options);
  const clash = inputs.find(({ name }) => name === '' || outputs.some((output) => output.name === name));
  if (clash) {
    const message = `An ONNX input cannot be called ${show(clash.name)}. Rename that column, and fit again.`;
    throw new KernelkitError('invalid-model', message, { column: clash.name });
  }
  const columns = inputs.map(({ name }) => name);
  const graph = new GraphBuilder(columns);
  const values = scoreInBlocks(graph, columns, (body, parts) => {
    const translator = new Translator(body, parts);
    const names = outputs.map(({ value }) => translator.nameOf(value));
    const refused = refusedRows(body, translator.refusals);
    const results = names.map((name, k) => ({
      value: body.add('Add', [name, refused]),
      width: outputs[k].value.width,
    }));
    return { results, widest: translator.widest };
  });
  const ports = {
    inputs: inputs.map(({ name, isText }) => ({
      name,
      element: ELEMENT[isText ? 'string' : 'double'],
      shape: [ROWS],
    })),
    outputs: outputs.map((output, k) => addOutput(graph, output, values[k])),
  };
  const metadata = outputs.flatMap(({ name, names }) => (names ? [[name, JSON.stringify(names)]] : []));
  return encodeModel(graph.toGraph(model.kind, ports), Object.fromEntries(metadata));
}

/** `NaN` in the rows that break a requirement, and 0 in the others. */
function refusedRows(graph: GraphBuilder, refusals: readonly string[]): string {
  const zero = graph.perColumn([0]);
  if (refusals.length === 0) return zero;
  const refused = graph.add('Cast', [graph.add('Max', refusals)], { to: ELEMENT.bool });
  return graph.add('Where', [refused, graph.perColumn([Number.NaN]), zero]);
}

function addOutput(graph: GraphBuilder, { name, names, labels }: Output, value: string): Port {
  if (names) {
    graph.add('Identity', [value], {}, name);
    return { name, element: ELEMENT.double, shape: [ROWS, names.length] };
  }
  const column = graph.add('Squeeze', [value, graph.whole([1])], {}, labels ? graph.name() : name);
  if (!labels) return { name, element: ELEMENT.double, shape: [ROWS] };
  const isNumeric = labels.every((label) => typeof label === 'number');
  const choices = isNumeric ? Float64Array.of(...labels, Number.NaN) : [...labels.map(String), ''];
  const none = graph.constant(Float64Array.of(labels.length));
  const index = graph.add('Where', [graph.add('Equal', [column, column]), column, none]);
  graph.add('Gather', [graph.constant(choices), graph.add('Cast', [index], { to: ELEMENT.int64 })], {}, name);
  return { name, element: ELEMENT[isNumeric ? 'double' : 'string'], shape: [ROWS] };
}
