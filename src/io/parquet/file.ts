import { type Branch, type Chunk, type Footer, MAGIC, type RowGroup } from './format.ts';
import { writeStruct } from './thrift.ts';

/** Lays column chunks end to end as a Parquet file, whose bytes it gives in pieces. */
export class FileBuilder {
  readonly columns: readonly (Branch & { name: string })[];
  readonly #groups: RowGroup[] = [];
  #offset = 0;

  constructor(columns: FileBuilder['columns']) {
    this.columns = columns;
  }

  /** Takes the chunks of each column. */
  addGroup(columns: readonly (readonly Chunk[])[], rowCount: number): Uint8Array[] {
    const output = this.#start();
    const placed = columns.flatMap((chunks, j) =>
      chunks.map(({ metadata, pieces, dataStart }) => {
        const start = this.#offset;
        for (const piece of pieces) this.#offset += piece.length;
        output.push(...pieces);
        const places = {
          7: BigInt(this.#offset - start),
          9: BigInt(start + dataStart),
          11: dataStart > 0 ? BigInt(start) : undefined,
        };
        return { 2: 0n, 3: { ...metadata, 3: metadata[3].with(0, this.columns[j].name), ...places } };
      }),
    );
    this.#groups.push({
      1: placed,
      2: placed.reduce((sum, chunk) => sum + chunk[3][6], 0n),
      3: BigInt(rowCount),
    });
    return output;
  }

  finish(metadata: ReadonlyMap<string, string> = new Map()): Uint8Array[] {
    const branches = this.columns.flatMap(({ name, elements }) =>
      elements.with(0, { ...elements[0], 4: name }),
    );
    const footer = writeStruct({
      1: 2,
      2: [{ 4: 'schema', 5: this.columns.length }, ...branches],
      3: this.#groups.reduce((sum, group) => sum + group[3], 0n),
      4: this.#groups,
      5: metadata.size > 0 ? Array.from(metadata, ([key, value]) => ({ 1: key, 2: value })) : undefined,
      6: 'kernelkit',
      7: this.columns.flatMap(({ orders }) => orders),
    } satisfies Footer);
    return [...this.#start(), footer, new Uint8Array(Uint32Array.of(footer.length).buffer), MAGIC];
  }

  #start(): Uint8Array[] {
    if (this.#offset > 0) return [];
    this.#offset = MAGIC.length;
    return [MAGIC];
  }
}
