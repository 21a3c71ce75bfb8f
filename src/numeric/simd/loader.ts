import { memoryOf, type SimdArray } from './workspace.ts';

type Routines = Record<string, (...numbers: number[]) => number>;

/**
 * Embeds one compiled module. The result takes the arrays of a call and gives the module's routines,
 * bound to the memory that those arrays are in. Compilation waits for the first call.
 */
export function embed(hexadecimal: string): (first: SimdArray, ...others: SimdArray[]) => Routines {
  let module: WebAssembly.Module | undefined;
  const instances = new WeakMap<ArrayBufferLike, Routines>();
  return (first, ...others) => {
    const { buffer } = first;
    for (const array of others) {
      if (array.buffer !== buffer) throw new Error('The arrays of a SIMD call must share a workspace.');
    }
    let routines = instances.get(buffer);
    if (!routines) {
      const memory = memoryOf(first);
      if (!memory) throw new Error('The arrays of a SIMD call must come from a workspace.');
      module ??= new WebAssembly.Module(decode(hexadecimal));
      routines = new WebAssembly.Instance(module, { env: { memory } }).exports as Routines;
      instances.set(buffer, routines);
    }
    return routines;
  };
}

function decode(hexadecimal: string) {
  const bytes = new Uint8Array(hexadecimal.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = Number.parseInt(hexadecimal.slice(2 * i, 2 * i + 2), 16);
  return bytes;
}
