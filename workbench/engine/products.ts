// The files of a run, with the bytes that the command line would write.

import type { Model } from '../../src/core/model.ts';
import { saveModel } from '../../src/core/model-file.ts';
import { writeBatches } from '../../src/io/write.ts';
import { type Product, productName, productsOf } from '../call.ts';
import type { Run } from './execute.ts';
import { drawFile } from './pictures.ts';

/** What can be downloaded: the command's files, and ONNX if its model can be exported. */
export async function downloadsOf({ call, model }: Run): Promise<Product[]> {
  const isExportable = model !== undefined && (await hasGraph(model));
  return productsOf(call).flatMap((each) => (each === 'model' && isExportable ? [each, 'onnx'] : [each]));
}

async function hasGraph(model: Model): Promise<boolean> {
  const { scoringGraph } = await import('../../src/workflow/graph.ts');
  try {
    return Boolean(scoringGraph(model));
  } catch {
    return false;
  }
}

export async function fileOf(run: Run, product: Product): Promise<File> {
  const name = productName(run.call, product);
  return new File((await partsOf(run, product, name)) as BlobPart[], name);
}

async function partsOf({ tables, recording, model, drawing }: Run, product: Product, name: string) {
  if (product === 'plot' && drawing) return [await drawFile(drawing)];
  if (product === 'model' && model) return [saveModel(model), '\n'];
  if (product === 'onnx' && model) return [(await import('../../src/onnx/index.ts')).toOnnx(model)];
  if (product === 'output' && recording) return [recording];
  const batches = tables.get(name);
  if (!batches) throw new Error(`These settings give no ${name}.`);
  const parts: Uint8Array[] = [];
  for await (const chunk of writeBatches(batches)) parts.push(chunk.slice());
  return parts;
}
