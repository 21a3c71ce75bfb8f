import { ByteWriter, type ParquetWriter } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';

export type ColumnChunk = ParquetWriter['row_groups'][number]['columns'][number];

/**
 * Writes doubles as one plain, uncompressed page, with nulls for `NaN`. Such a page is the array's own
 * bytes, which the library would copy a value at a time.
 */
export function writeDoubles(writer: ByteWriter, name: string, values: Float64Array): ColumnChunk {
  const { levels, present } = splitGaps(values);
  const size = levels.length + present.byteLength;
  const start = writer.offset;
  writePageHeader(writer, {
    type: 'DATA_PAGE_V2',
    uncompressed_page_size: size,
    compressed_page_size: size,
    data_page_header_v2: {
      num_values: values.length,
      num_nulls: values.length - present.length,
      num_rows: values.length,
      encoding: 'PLAIN',
      definition_levels_byte_length: levels.length,
      repetition_levels_byte_length: 0,
      is_compressed: false,
    },
  });
  writer.appendBytes(levels);
  writer.appendBytes(new Uint8Array(present.buffer, present.byteOffset, present.byteLength));
  const total = BigInt(writer.offset - start);
  return {
    file_offset: BigInt(start),
    meta_data: {
      type: 'DOUBLE',
      encodings: ['PLAIN', 'RLE'],
      path_in_schema: [name],
      codec: 'UNCOMPRESSED',
      num_values: BigInt(values.length),
      total_compressed_size: total,
      total_uncompressed_size: total,
      data_page_offset: BigInt(start),
    },
  };
}

/** The values that are present, and the levels that say which: one run of ones, or else a bit for each row. */
function splitGaps(values: Float64Array): { levels: Uint8Array; present: Float64Array } {
  const levels = new ByteWriter();
  if (!values.includes(Number.NaN)) {
    levels.appendVarInt(2 * values.length);
    levels.appendUint8(1);
    return { levels: levels.getBytes(), present: values };
  }
  const bits = new Uint8Array(Math.ceil(values.length / 8));
  const present = new Float64Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    bits[row >> 3] |= 1 << (row & 7);
    present[count++] = values[row];
  }
  levels.appendVarInt(2 * bits.length + 1);
  levels.appendBytes(bits);
  return { levels: levels.getBytes(), present: present.subarray(0, count) };
}
