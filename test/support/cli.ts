import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { parseColumns } from './shared.ts';

/** The built command line. `npm test` builds it first. */
export const CLI = resolve('dist/cli/main.js');

/** An object of columns as CSV text. */
export function toCsv(columns) {
  const values = Object.values(columns);
  const rows = Array.from(values[0], (_, row) => values.map((column) => column[row] ?? '').join(','));
  return `${[Object.keys(columns).join(','), ...rows].join('\n')}\n`;
}

/**
 * A folder that lasts for one test, holding `files` (text, bytes, or an object of columns), in which to run
 * the command line. Arguments are an array, or a string that is split at spaces.
 */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'kernelkit-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const write = (name, contents) =>
    writeFileSync(
      path(name),
      typeof contents === 'string' || ArrayBuffer.isView(contents) ? contents : toCsv(contents),
    );
  for (const [name, contents] of Object.entries(files)) write(name, contents);

  const spawn = (args, input) =>
    spawnSync(process.execPath, [CLI, ...(typeof args === 'string' ? args.split(' ') : args)], {
      cwd: folder,
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 29,
    });

  return {
    folder,
    path,
    write,
    read: (name) => readFileSync(path(name), 'utf8'),
    list: () => readdirSync(folder).sort(),
    /** Expects success. Standard output is `stdout`, or parsed as `columns` (CSV) or `json`. */
    run(args, input = undefined) {
      const { status, stdout, stderr } = spawn(args, input);
      expect(status, stderr).toBe(0);
      return {
        stdout,
        stderr,
        get columns() {
          return parseColumns(stdout);
        },
        get json() {
          return JSON.parse(stdout);
        },
      };
    },
    /** Expects failure, with one line of explanation and no new file. Gives that line. */
    fail(args, input = undefined) {
      const before = readdirSync(folder);
      const { status, stderr } = spawn(args, input);
      expect(status, stderr).toBe(1);
      expect(stderr).toMatch(/^kernelkit: .+\n$/);
      expect(readdirSync(folder)).toEqual(before);
      return stderr.trim();
    },
  };
}
