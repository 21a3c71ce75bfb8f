import * as v from 'valibot';
import type { Sheet } from '../../schema/sheet.ts';
import { LIMITS, overLimit } from '../limits.ts';
import { notBiom, toBiomSheet } from './biom.ts';

const axis = v.array(
  v.object({
    id: v.pipe(v.union([v.string(), v.number()]), v.transform(String)),
    metadata: v.nullish(v.record(v.string(), v.unknown())),
  }),
);

const biom = v.object({
  rows: axis,
  columns: axis,
  shape: v.tuple([v.number(), v.number()]),
  matrix_type: v.picklist(['sparse', 'dense']),
  data: v.custom<unknown[][]>((data) => Array.isArray(data) && data.every(Array.isArray)),
});

/** Reads a parsed BIOM 1 document. */
export function readBiomJson(document: unknown, source: string): Sheet {
  const parsed = v.safeParse(biom, document, { abortEarly: true });
  if (!parsed.success)
    throw notBiom(source, `its ${v.getDotPath(parsed.issues[0])} is missing or of the wrong type`);
  const { rows, columns, shape, matrix_type: layout, data } = parsed.output;
  if (shape[0] !== rows.length || shape[1] !== columns.length) {
    throw notBiom(
      source,
      `its shape is ${shape.join(' by ')}, but it names ${rows.length} by ${columns.length}`,
    );
  }
  const width = layout === 'sparse' ? 3 : columns.length;
  if (data.some(({ length }) => length !== width) || (layout === 'dense' && data.length !== rows.length)) {
    throw notBiom(source, `its data do not have the form of a ${layout} matrix of that shape`);
  }
  const lineages = rows.map(({ metadata }) => toText(metadata?.taxonomy ?? metadata?.Taxonomy));
  const keys = new Set(columns.flatMap(({ metadata }) => Object.keys(metadata ?? {})));
  if (keys.size * columns.length > LIMITS.cells / 40) {
    throw overLimit(`${source} has too many cells of metadata`, LIMITS.cells / 40, 'Remove the metadata.');
  }
  const axes = {
    features: rows.map(({ id }) => id),
    samples: columns.map(({ id }) => id),
    taxonomy: lineages.some(Boolean) ? lineages : undefined,
    metadata: Array.from(keys, (key): [string, string[]] => [
      key,
      columns.map(({ metadata }) => toText(metadata?.[key])),
    ]),
  };
  return toBiomSheet(axes, source, (add) => {
    for (const [feature, values] of (data as number[][]).entries()) {
      if (layout === 'sparse') add(values[0], values[1], values[2]);
      else for (let sample = 0; sample < width; sample++) add(feature, sample, values[sample]);
    }
  });
}

/** A value, or a list of them, as one cell. */
function toText(value: unknown): string {
  const parts = Array.isArray(value) ? value : [value];
  return parts.map((part) => (/^(?:string|number|boolean)$/.test(typeof part) ? part : '')).join('; ');
}
