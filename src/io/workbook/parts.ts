// The XML files inside an xlsx workbook, as ECMA-376 Part 1, section 18, lays them out.
import { unzipSync } from 'fflate';
import { Parser } from 'saxen';
import { badFile, LIMITS, overLimit } from '../limits.ts';

export type Attributes = Record<string, string | undefined>;

/** What to do at the end of each element, by its name without a prefix, with its attributes and its own text. */
export type Visitors = Record<string, (attributes: Attributes, text: string, parent: string) => void>;

export interface Workbook {
  /** Worksheets, but no sheets that are only a chart. */
  sheets: { name: string; path: string; hidden: boolean }[];
  /** Whether days count from 1904, as on early Macs. */
  from1904: boolean;
  /** The path of a part that sheets share, such as `styles`. */
  pathOf(kind: string): string | undefined;
  visit(path: string | undefined, visitors: Visitors): void;
}

const local = (name: string) => name.slice(name.indexOf(':') + 1);

export function openWorkbook(bytes: Uint8Array, source: string): Workbook {
  function textOf(path: string | undefined): string | undefined {
    const [part] = Object.values(
      unzipSync(bytes, {
        filter({ name, originalSize }) {
          if (name.toLowerCase() !== path?.toLowerCase()) return false;
          if (originalSize <= LIMITS.wholeBytes) return true;
          throw overLimit(`${source} decompresses to too many bytes`, LIMITS.wholeBytes, 'Save it as CSV.');
        },
      }),
    );
    return part && new TextDecoder().decode(part);
  }
  const visit: Workbook['visit'] = (path, visitors) => {
    const xml = path && textOf(path);
    if (xml) visitXml(xml, visitors);
    else if (path) throw new Error(`it has no ${path}`);
  };
  const xml = textOf('xl/workbook.xml');
  if (!xml) throw badFile(`${source} is a zip archive, but no xlsx workbook. Unpack it, or save it as CSV.`);
  const parts = new Map<string | undefined, { kind: string; path: string }>();
  visit('xl/_rels/workbook.xml.rels', {
    Relationship({ Id, Type = '', Target = '' }) {
      parts.set(Id, {
        kind: Type.slice(Type.lastIndexOf('/') + 1),
        path: Target[0] === '/' ? Target.slice(1) : `xl/${Target}`,
      });
    },
  });
  const workbook: Workbook = {
    sheets: [],
    from1904: false,
    visit,
    pathOf: (wanted) => [...parts.values()].find(({ kind }) => kind === wanted)?.path,
  };
  visitXml(xml, {
    workbookPr({ date1904 }) {
      workbook.from1904 ||= date1904 === '1' || date1904 === 'true';
    },
    sheet(attributes) {
      const { name = '', state = 'visible' } = attributes;
      const part = parts.get(Object.entries(attributes).find(([key]) => local(key) === 'id')?.[1]);
      if (part?.kind === 'worksheet')
        workbook.sheets.push({ name: unescaped(name), path: part.path, hidden: state !== 'visible' });
    },
  });
  return workbook;
}

/** A character that XML cannot hold is written as `_x000D_`. */
export const unescaped = (text: string) =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

function visitXml(xml: string, visitors: Visitors): void {
  const open: { name: string; attributes: Attributes; text: string }[] = [
    { name: '', attributes: {}, text: '' },
  ];
  const add = (text: string) => {
    open[open.length - 1].text += text;
  };
  // The parser's own decoder cuts a character past U+FFFF short.
  const decoded = (text: string, decode: (text: string) => string) =>
    text.includes('&')
      ? text.replace(/&#(x?[\da-f]+);|&\w+;/gi, (entity, code) =>
          code ? String.fromCodePoint(Number(`0${code}`)) : decode(entity),
        )
      : text;
  new Parser()
    .on('openTag', (name, attributesOf, decode) => {
      const attributes = Object.hasOwn(visitors, local(name)) ? attributesOf() : {};
      for (const key in attributes) attributes[key] = decoded(attributes[key], decode);
      open.push({ name: local(name), attributes, text: '' });
    })
    .on('text', (text, decode) => add(decoded(text, decode)))
    .on('cdata', add)
    .on('closeTag', () => {
      const { name, attributes, text } = open.pop() as (typeof open)[number];
      if (Object.hasOwn(visitors, name)) visitors[name](attributes, text, open[open.length - 1].name);
    })
    .parse(xml);
}
