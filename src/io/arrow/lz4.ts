import { expandBlock } from '../../numeric/simd/generated/lz4.ts';
import { u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { viewOf } from './flatbuffer.ts';

const FLAG = { blockChecksums: 16, contentSize: 8, dictionary: 1 };
const STORED = 2 ** 31;

/** Decompresses one LZ4 frame, as Feather files hold by default. A block may refer to those before it. */
export function decompressLz4Frame(frame: Uint8Array, length: number): Uint8Array {
  const view = viewOf(frame);
  const flags = frame[4];
  return withWorkspace(
    { input: u8s(frame.length, frame), output: u8s(length, 'unfilled') },
    ({ input, output }) => {
      let at = 7 + (flags & FLAG.contentSize ? 8 : 0) + (flags & FLAG.dictionary ? 4 : 0);
      let filled = 0;
      for (let size = view.getUint32(at, true); size > 0; size = view.getUint32(at, true)) {
        const block = input.subarray(at + 4, at + 4 + (size % STORED));
        if (size >= STORED) output.set(block, filled);
        filled =
          size >= STORED ? filled + block.length : expandBlock(block, block.length, output, filled, length);
        if (filled < 0) throw new Error('an LZ4 block is damaged');
        at += 4 + block.length + (flags & FLAG.blockChecksums ? 4 : 0);
      }
      if (filled !== length) throw new Error('an LZ4 frame has the wrong length');
      return output.slice();
    },
  );
}
