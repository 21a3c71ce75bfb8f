import { toDigits } from '../../core/errors.ts';
import { toFlagName } from './flags.ts';

const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
const VALUE = `${QUOTED}|'[^']*'|\\[[^\\]]*\\]|true\\b|false\\b|Infinity|-?\\d(?:[\\d.e-]*\\d)?`;

/** Rewords a message of the library for the command line: `minPoints: 5` becomes `--min-points 5`. */
export function withFlagNames(message: string, keys: readonly string[]): string {
  const names = keys.join('|');
  const mention = new RegExp(`${QUOTED}|(?<![\\w./-])\`?([Oo]ption )?(${names})\\b(?:: (${VALUE}))?\`?`, 'g');
  return message.replace(mention, (whole, option?: string, key?: string, value?: string) => {
    if (!key || !(option || value || /[A-Z]/.test(key) || whole[0] === '`')) return whole;
    const name = toFlagName(key);
    if (value === 'false') return name.replace('--', '--no-');
    if (value === undefined || value === 'true') return option === 'Option ' ? option + name : name;
    return `${name} ${value.replace(/^['"]([\w.-]+)['"]$/, '$1').replace(/^\[(.*)\]$/, (_, list) => list.replace(/[ ']/g, ''))}`;
  });
}

/** Rewords a message about a row of the data so that it names the file's own line. */
export function withPlace(message: string, row: number, place: string): string {
  return message
    .replace(
      new RegExp(`^Row ${row + 1} of column (${QUOTED})`),
      (_, column) => `Column ${column} on ${place}`,
    )
    .replace(new RegExp(`\\b([Rr])ow ${row + 1}\\b(?! of)`), (_, first) =>
      first === 'R' ? place[0].toUpperCase() + place.slice(1) : place,
    );
}

/** Text from a file made safe for a terminal, on one line. */
export function oneLine(text: string): string {
  return text.replace(/\s*[\r\n]\s*/g, ' ').replace(/\p{Cc}/gu, '?');
}

/** A number for a summary, to a few significant digits. */
export function brief(value: number, digits = 4): string {
  return String(toDigits(value, digits));
}

/** `1 row`, `20,640 rows`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

/** Some names for a summary, cut short if they are many or long. */
export function listed(names: readonly string[], most = 12): string {
  const shown = names.slice(0, most);
  while (shown.length > 1 && shown.join('').length > 25 * most) shown.pop();
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}

/** Lines of a table for a summary, with its columns lined up. */
export function aligned(rows: readonly (readonly (string | number)[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? brief(cell) : cell)));
  const widths = cells[0]?.map((_, j) => cells.reduce((most, row) => Math.max(most, row[j]?.length ?? 0), 0));
  return cells.map((row) =>
    row
      .map((cell, j) => cell.padEnd(widths[j]))
      .join('  ')
      .trimEnd(),
  );
}
