// "Male", "MALE" and "male." are one category, but "AA", "Aa" and "aa" are three genotypes.

/** What is left of a label without its letter case, its letters' width, a final full stop or an integer's ".0". */
export function foldLabel(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\p{L})\.$|(?<=^-?\d+)\.0+$/u, '');
}

/** Whether labels that fold alike can be one word. In a short code, or in the middle of one, case may have a meaning. */
export function areOneWord(spellings: readonly string[]): boolean {
  return (
    /^(?:no|\d+)$|.../.test(foldLabel(spellings[0])) && !spellings.some((text) => /\p{Ll}\p{Lu}/u.test(text))
  );
}

const indexes = new WeakMap<readonly string[], Map<string | number, string[]>>();

/** The levels under each folded spelling, and under each numeric value. */
function indexOf(levels: readonly string[]): Map<string | number, string[]> {
  let index = indexes.get(levels);
  if (index) return index;
  index = new Map();
  for (const level of levels) {
    for (const key of [foldLabel(level), Number(level)])
      index.get(key)?.push(level) ?? index.set(key, [level]);
  }
  indexes.set(levels, index);
  return index;
}

/** The level that a label is, or else the one that it is another spelling of. A number may have had any digits. */
export function respeltLevel(label: string | number, levels: readonly string[]): string | undefined {
  const alike = indexOf(levels).get(typeof label === 'number' ? label : foldLabel(label)) ?? [];
  if (alike.includes(String(label))) return String(label);
  return alike.length === 1 && (typeof label === 'number' || areOneWord([label, ...alike]))
    ? alike[0]
    : undefined;
}
