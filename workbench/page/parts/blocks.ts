/** A summary's lines as sentences and tables. A table is a run of lines whose columns are set off by two spaces. */
export function toBlocks(lines: readonly string[]): (string | string[][])[] {
  const blocks: (string | string[][])[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    while (lines[end]?.includes('  ')) end++;
    if (end - start > 1) blocks.push(toCells(lines.slice(start, end)));
    else {
      blocks.push(lines[start]);
      end = start + 1;
    }
  }
  return blocks;
}

function toCells(lines: readonly string[]): string[][] {
  const width = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const inked = Array.from({ length: width }, (_, at) => lines.some((line) => (line[at] ?? ' ') !== ' '));
  const starts = [...inked.keys()].filter(
    (at) => at === 0 || (inked[at] && !inked[at - 1] && !inked[at - 2]),
  );
  return lines.map((line) => starts.map((start, j) => line.slice(start, starts[j + 1]).trim()));
}
