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

/** Puts all that was printed since the last call on the performance page, between the comments with this name. */
export function publish(name: string): void {
  const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
  const page = readFileSync(PAGE, 'utf8');
  writeFileSync(
    PAGE,
    page.replace(new RegExp(`${open}.*${close}`, 's'), () => [open, ...lines.splice(0), close].join('\n')),
  );
}

/** What ten times the rows may cost. */
const MOST = { time: 15, memory: 11 };

/** How much more of something ten times the rows took, with a miss marked. Exact Gram methods are exempt. */
export function growth(of: keyof typeof MOST, ratio: number, quadratic = false): string {
  return `${figure(ratio, 2)}×${!quadratic && ratio > MOST[of] ? ' **missed**' : ''}`;
}
