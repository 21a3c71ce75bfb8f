// Writes TypeScript as text. Every value goes through `literal`, so a column's name can never become code.

/** An expression, as opposed to a value that is to be quoted. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return this.text;
  }
}

export const code = (text: string) => new Code(text);

const WIDEST = 72;
const FROM_IO = ['readFileSheet', 'select', 'toSamples', 'writeFileSheet'];

/** A value as source text. Properties that are undefined are left out. */
export function literal(value: unknown): string {
  if (typeof value === 'string') {
    const escaped = JSON.stringify(value).slice(1, -1);
    return `'${escaped.replace(/\\.|'/g, (each) => (each === "'" ? "\\'" : each === '\\"' ? '"' : each))}'`;
  }
  if (typeof value !== 'object' || value === null || value instanceof Code) return String(value);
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

/** Statements, under the imports that they need. */
export class Program {
  readonly #used = new Set<string>();
  #statements: string[] = [];

  /** A call of one of the library's functions. Options that are empty are left out. */
  call(name: string, ...values: unknown[]): Code {
    this.#used.add(name);
    const given = values.map(literal);
    while (['{}', 'undefined'].includes(given.at(-1) ?? '')) given.pop();
    return code(`${name}(${given.join(', ')})`);
  }

  add(...statements: string[]): void {
    this.#statements.push(...statements);
  }

  /** Puts what `write` adds inside a loop. */
  loop(head: string, write: () => void): void {
    const outer = this.#statements;
    this.#statements = [];
    write();
    this.#statements = [...outer, `for (${head}) {`, ...this.#statements.map(indented), '}'];
  }

  toString(): string {
    const imports = ['kernelkit', 'kernelkit/io'].map((from) => {
      const names = [...this.#used].filter((name) => FROM_IO.includes(name) === from.endsWith('/io'));
      return `import { ${names.sort().join(', ')} } from '${from}';`;
    });
    return [...imports, '', ...this.#statements].join('\n');
  }
}
