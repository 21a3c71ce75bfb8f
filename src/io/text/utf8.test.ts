import { expect, it } from 'vitest';
import { createRandom } from '../../core/random.ts';
import { isUtf8 } from '../../numeric/simd/generated/check-text.ts';
import { u8s, withWorkspace } from '../../numeric/simd/workspace.ts';

it('takes for UTF-8 just what the platform does', () => {
  const random = createRandom(1);
  const edges = [
    0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5,
  ];
  const verdicts = Array.from({ length: 30_000 }, () => {
    const tail = Array.from(
      { length: 1 + random.index(4) },
      (_, i) => edges[i ? random.index(9) : random.index(16)],
    );
    const bytes = Uint8Array.from([...Array(random.index(20)).fill(97), ...tail]);
    const valid = Buffer.from(Buffer.from(bytes).toString()).equals(bytes);
    return [
      valid,
      withWorkspace({ input: u8s(bytes.length, bytes) }, ({ input }) => isUtf8(input, bytes.length) === 1),
    ];
  });
  expect(verdicts.filter(([valid, ours]) => valid !== ours)).toEqual([]);
  expect(verdicts.filter(([valid]) => valid).length).toBeGreaterThan(1000);
});
