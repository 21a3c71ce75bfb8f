/** Some arrays, end to end in a new one: of doubles, unless another type is given. */
export function concatenate<Joined extends Uint8Array | Float64Array = Float64Array>(
  parts: readonly ArrayLike<number>[],
  type = Float64Array as unknown as new (
    length: number,
  ) => Joined,
): Joined {
  const whole = new type(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Blocks of rows, each given as columns, one below another. */
export function joinColumns(blocks: readonly (readonly Float64Array[])[]): Float64Array[] {
  return blocks[0].map((_, j) => concatenate(blocks.map((block) => block[j])));
}
