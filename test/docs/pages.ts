import { readdirSync, readFileSync } from 'node:fs';

const markdownIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.md'));

/** The README, the manual and the other Markdown files at the root. */
export const PAGES = [...markdownIn('.'), ...markdownIn('docs').map((name) => `docs/${name}`)];

export const EXAMPLES = readdirSync('examples')
  .filter((name) => name.endsWith('.ts'))
  .map((name) => `examples/${name}`);

const FENCED = /^( *)```(\w*)( skip)?\n(.*?)^\1```$/gms;

/** The fenced blocks of a page. One that is marked `skip` needs the reader's own files. */
export function blocksOf(page) {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(FENCED)].map(({ 2: language, 3: skip, 4: code, index }) => ({
    language,
    skip: skip !== undefined,
    code,
    place: `${page}:${text.slice(0, index).split('\n').length}`,
  }));
}

export const proseOf = (page) => readFileSync(page, 'utf8').replace(FENCED, '');
