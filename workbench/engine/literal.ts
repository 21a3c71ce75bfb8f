// Writes TypeScript as text. Every value goes through `literal`, so a column's name can never become code.

/** An expression, as opposed to a value that is to be quoted. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export const code = (text: string) => new Code(text);

/** The characters of code that the page shows in a line. */
const WIDEST = 72;

/** A value as source text. Properties that are undefined are left out. */
export function literal(value: unknown): string {
  if (typeof value === 'string') {
    const escaped = JSON.stringify(value).slice(1, -1);
    return `'${escaped.replace(/\\.|'/g, (each) => (each === "'" ? "\\'" : each === '\\"' ? '"' : each))}'`;
  }
  if (value instanceof Code) return value.text;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return enclosed('[', value.map(literal), ']');
  const properties = Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .map(([key, each]) => {
      const [name, text] = [/^[a-z]\w*$/i.test(key) ? key : `[${literal(key)}]`, literal(each)];
      return name === text ? name : `${name}: ${text}`;
    });
  return properties.length > 0 ? enclosed('{ ', properties, ' }') : '{}';
}

function enclosed(open: string, items: readonly string[], close: string): string {
  const line = open + items.join(', ') + close;
  if (line.length <= WIDEST) return line;
  return [open.trim(), ...items.map((item) => `${indented(item)},`), close.trim()].join('\n');
}

const indented = (text: string) => text.replaceAll(/(?<=^|\n)/g, '  ');

/** A call of a function. Empty options at its end are left out. */
export function invocation(name: string, ...values: unknown[]): string {
  const given = values.map(literal);
  while (['{}', 'undefined'].includes(given.at(-1) ?? '')) given.pop();
  return `${name}(${given.join(', ')})`;
}
