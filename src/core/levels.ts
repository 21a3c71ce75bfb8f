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

/** The one level that a label is another spelling of, if there is one. A number may have had any digits. */
export function respeltLevel(label: string | number, levels: readonly string[]): string | undefined {
  const folded = foldLabel(String(label));
  const alike = levels.filter((level) =>
    typeof label === 'number' ? Number(level) === label : foldLabel(level) === folded,
  );
  return alike.length === 1 && (typeof label === 'number' || areOneWord([label, ...alike]))
    ? alike[0]
    : undefined;
}
