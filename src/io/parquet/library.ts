import { parquetRead } from 'hyparquet';
import { LIMITS, overLimit } from '../limits.ts';
import { concatBytes } from '../source.ts';
import type { Page } from '../typed/cells.ts';
import { FileBuilder } from './file.ts';
import { type Element, type StoredParquet, TYPE } from './format.ts';
import { isFlat, typeOf } from './types.ts';

const ARRAYS = { [TYPE.int32]: Int32Array, [TYPE.int64]: BigInt64Array };

/**
 * Decodes a nested column, or one in a rare encoding, by giving the library a file of that column alone. The
 * result gives its values, or throws: a column that cannot be decoded matters only if its cells are asked for.
 */
export async function decodeWithLibrary(stored: StoredParquet, compressors: object): Promise<() => Page> {
  try {
    if (stored.chunks.reduce((sum, { metadata }) => sum + Number(metadata[6]), 0) > LIMITS.wholeBytes)
      throw overLimit(
        'A column of a Parquet row group has too many bytes',
        LIMITS.wholeBytes,
        'Save it in smaller groups.',
      );
    const flat = isFlat(stored.elements[0]);
    const elements = stored.elements.map((element) =>
      flat || (typeOf(element).declared === 'other' && !element[5] && element[1] === TYPE.fixed)
        ? bare(element)
        : element,
    );
    const chunks = stored.chunks.map((chunk) => ({
      ...chunk,
      metadata: { ...chunk.metadata, 12: undefined },
    }));
    const builder = new FileBuilder([{ name: 'column', elements, orders: stored.orders }]);
    const file = concatBytes([...builder.addGroup([chunks], stored.rowCount), ...builder.finish()])
      .buffer as ArrayBuffer;
    const values: unknown[] = [];
    await parquetRead({
      file,
      compressors,
      utf8: false,
      onChunk({ columnData }) {
        for (let row = 0; row < columnData.length; row++) values.push(columnData[row] ?? null);
      },
    });
    if (values.length !== stored.rowCount) throw new Error('a column has the wrong length');
    const Integers = flat ? (ARRAYS[Number(elements[0][1])] as Int32ArrayConstructor | undefined) : undefined;
    const page = {
      values: Integers?.from(values, (value) => (value ?? '0') as number) ?? values,
      isNull: (row: number) => values[row] === null,
    };
    return () => page;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}

/** An element without its annotations, so that its physical values are given. */
function bare(element: Element): Element {
  const type = element[1] === TYPE.int96 ? { 1: TYPE.fixed, 2: 12 } : {};
  return { ...element, ...type, 6: undefined, 10: undefined };
}
