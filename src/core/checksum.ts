const halves = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/**
 * A 32-bit hash, after FNV-1a, of the words of a JSON value, with keys in sorted order, so that neither white space nor the
 * order of keys matters. Each step is invertible, so a change to any one word always shows.
 */
export function checksumOf(json: unknown): number {
  let hash = 0x811c9dc5;
  const add = (word: number) => {
    hash = Math.imul(hash ^ word, 0x01000193);
    // FNV never carries high bits down, so two flipped signs would cancel.
    hash ^= hash >>> 15;
  };
  const visit = (value: unknown): void => {
    if (typeof value === 'number') {
      halves.setFloat64(0, value);
      add(halves.getInt32(0));
      add(halves.getInt32(4));
    } else if (Array.isArray(value)) {
      add(value.length);
      for (const item of value) visit(item);
    } else if (typeof value === 'object' && value !== null) {
      const entries = Object.entries(value).filter(([, item]) => item !== undefined);
      visit(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
    } else {
      const text = JSON.stringify(value ?? null);
      for (let i = 0; i < text.length; i++) add(text.charCodeAt(i));
    }
  };
  visit(json);
  return hash >>> 0;
}
