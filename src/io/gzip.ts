import { damaged, LIMITS, overLimit } from './limits.ts';
import type { Source } from './source.ts';

/** The contents of a gzip file. One that grows as no table does is refused. */
export async function* gunzip(source: Source, name: string): AsyncGenerator<Uint8Array> {
  let [packed, unpacked] = [0, 0];
  async function* counted() {
    for await (const chunk of source.chunks()) {
      packed += chunk.length;
      yield chunk;
    }
  }
  try {
    for await (const chunk of (source.gunzip ?? decompress)(counted())) {
      unpacked += chunk.length;
      if (unpacked > Math.max(LIMITS.wholeBytes, LIMITS.expansion * packed)) {
        throw overLimit(
          `${name} decompresses to too many times its size`,
          LIMITS.expansion,
          'Decompress it first.',
        );
      }
      yield chunk;
    }
  } catch (error) {
    throw damaged(error, name, 'gzip');
  }
}

async function* decompress(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const input = chunks[Symbol.asyncIterator]();
  const packed = new ReadableStream({
    async pull(controller) {
      const { done, value } = await input.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  const reader = packed.pipeThrough(new DecompressionStream('gzip')).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}
