// A graph scores its rows a block at a time, so that its working tensors stay in the cache however many rows it is given.
import type { GraphBuilder } from './builder.ts';
import { ELEMENT, type Port } from './protobuf.ts';

/** The widest tensor of a block then takes 256 kB. */
const BLOCK_VALUES = 2 ** 15;
/** With fewer rows, a matrix product spends its time reading the matrix. */
const LEAST_ROWS = 128;

/** Doubles in the body of the loop, of shape [width, rows of the block]. */
export interface BlockResult {
  value: string;
  width: number;
}

/** Adds a block's nodes to `body`, given the name of each input's part. `widest` is the most columns of any of its tensors. */
type Score = (
  body: GraphBuilder,
  parts: ReadonlyMap<string, string>,
) => { results: BlockResult[]; widest: number };

/** Adds a loop over blocks of the inputs' rows, and gives the name of each result, with the shape [rows, width]. */
export function scoreInBlocks(graph: GraphBuilder, inputs: readonly string[], score: Score): string[] {
  const body = graph.nested();
  const [step, running, length, offsets] = [body.name(), body.name(), graph.name(), graph.name()];
  const count = graph.add('Shape', [inputs[0]]);
  const last = graph.add('Sub', [count, graph.whole([1])]);
  // A loop's results must all have one shape, so the last block is filled with repeats of the last row.
  const rows = body.add('Min', [body.add('Add', [offsets, body.add('Mul', [step, length])]), last]);
  const parts = new Map(inputs.map((input) => [input, body.add('GatherElements', [input, rows])]));
  const { results, widest } = score(body, parts);

  const most = graph.whole([Math.max(LEAST_ROWS, Math.floor(BLOCK_VALUES / widest))]);
  const steps = graph.add('Add', [graph.add('Div', [last, most]), graph.whole([1])]);
  graph.add('Div', [graph.add('Add', [last, steps]), steps], {}, length);
  const scalar = (value: string) => graph.add('Squeeze', [value]);
  graph.add('Range', [graph.whole([0]), length, graph.whole([1])].map(scalar), {}, offsets);
  const outputs = results.map(({ value, width }) => ({
    name: body.add('Transpose', [value], { perm: [1, 0] }),
    element: ELEMENT.double,
    shape: ['block', width],
  }));
  const flag = (name: string): Port => ({ name, element: ELEMENT.bool, shape: [] });
  const ports = {
    inputs: [{ name: step, element: ELEMENT.int64, shape: [] }, flag(running)],
    outputs: [flag(body.add('Identity', [running])), ...outputs],
  };
  const stacks = results.map(() => graph.name());
  graph.add('Loop', [scalar(steps), ''], { body: body.toGraph('block', ports) }, ...stacks);
  return stacks.map((stack, k) => {
    const padded = graph.add('Reshape', [stack, graph.whole([-1, results[k].width])]);
    return graph.add('Slice', [padded, graph.whole([0]), count]);
  });
}
