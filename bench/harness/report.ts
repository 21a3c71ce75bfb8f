import { readFileSync, writeFileSync } from 'node:fs';

const PAGE = 'docs/performance.md';
const lines: string[] = [];

export function print(line: string): void {
  lines.push(line);
  console.log(line);
}

export const row = (cells: string[]) => print(`| ${cells.join(' | ')} |`);
export const figure = (value: number, digits = 3) =>
  Number(value.toPrecision(digits)).toLocaleString('en', { maximumSignificantDigits: digits });
export const whole = (value: number) => Math.max(0, Math.round(value)).toLocaleString('en');

/** Puts all that was printed on the performance page, between the comments with this name. */
export function publish(name: string): void {
  const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
  const page = readFileSync(PAGE, 'utf8');
  writeFileSync(
    PAGE,
    page.replace(new RegExp(`${open}.*${close}`, 's'), () => [open, ...lines, close].join('\n')),
  );
}
