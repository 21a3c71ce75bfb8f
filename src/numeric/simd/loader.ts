import { memoryOf, type SimdArray } from './workspace.ts';

type Routines = Record<string, (...numbers: number[]) => number>;

/**
 * Embeds one compiled module. The result takes an array of a call and gives the module's routines,
 * bound to the memory that it is in. Compilation waits for the first call.
 */
export function embed(hexadecimal: string): (first: SimdArray) => Routines {
  let module: WebAssembly.Module | undefined;
  const instances = new WeakMap<ArrayBufferLike, Routines>();
  return (first) => {
    const { buffer } = first;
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
