import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { PAGES, proseOf } from './pages.ts';

/** The files that a page links to or shows, each with its anchor if it has one. */
function linksOf(page) {
  const found = proseOf(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\(([^)\s]+)[^)]*\)|\b(?:src|srcset|href)="([^"]+)"/g);
  return [...found]
    .map((match) => match[1] ?? match[2])
    .filter((target) => !/^[a-z]+:/.test(target))
    .map((target) => target.split('#'))
    .map(([path, anchor]) => ({ file: path ? join(dirname(page), decodeURI(path)) : page, anchor }));
}

function anchorsOf(page) {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) =>
      !existsSync(file) || (anchor && file.endsWith('.md') && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

it('shows every picture on some page', () => {
  const shown = new Set(PAGES.flatMap(linksOf).map(({ file }) => file));
  expect(readdirSync('docs/images').filter((name) => !shown.has(`docs/images/${name}`))).toEqual([]);
});
