import * as ort from 'onnxruntime-web';

ort.env.wasm.numThreads = 1;

/** Runs an ONNX file on an object of columns. Each output is an array of columns, or one column. */
export async function runOnnx(bytes, columns) {
  const session = await ort.InferenceSession.create(bytes);
  const feeds = session.inputMetadata.map(({ name, type }) => {
    const cells = Array.from(columns[name]);
    const values =
      type === 'string'
        ? cells.map((cell) => String(cell ?? ''))
        : Float64Array.from(cells, (cell) => Number(cell ?? Number.NaN));
    return [name, new ort.Tensor(type, values, [cells.length])];
  });
  const outputs = await session.run(Object.fromEntries(feeds));
  await session.release();
  const split = ({ data, dims }) =>
    dims.length === 1
      ? [...data]
      : Array.from({ length: dims[1] }, (_, j) => [...data].filter((_, at) => at % dims[1] === j));
  return Object.fromEntries(Object.entries(outputs).map(([name, tensor]) => [name, split(tensor)]));
}
