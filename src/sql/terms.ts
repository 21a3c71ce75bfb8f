// Expressions that share their parts. A part that is used twice becomes a column of a subquery.
import { aliased, type Named } from './dialect.ts';

/** Engines parse and plan by recursion, so an expression is cut at this depth. */
const MOST_DEPTH = 32;

export interface Compound {
  readonly parts: readonly Term[];
  /** `'column'` must be computed once for each row. `'inline'` uses a function's parameter, so cannot be a column. */
  readonly scope?: 'column' | 'inline';
}

/** SQL text, or a sequence of terms. */
export type Term = string | Compound;

export function compound(parts: readonly Term[]): Compound {
  const isInline = parts.some((part) => typeof part !== 'string' && part.scope === 'inline');
  return { parts, scope: isInline ? 'inline' : undefined };
}

export function sql(texts: TemplateStringsArray, ...terms: Term[]): Compound {
  return compound(texts.flatMap((text, i) => (i < terms.length ? [text, terms[i]] : [text])));
}

/** A term that is computed once for each row, wherever it is used. */
export function asColumn(...parts: Term[]): Compound {
  return { parts, scope: 'column' };
}

/** Terms joined two by two, which keeps the expression shallow. */
export function balanced(terms: readonly Term[], joinTwo: (a: Term, b: Term) => Term): Term {
  if (terms.length === 1) return terms[0];
  const half = terms.length >> 1;
  return joinTwo(balanced(terms.slice(0, half), joinTwo), balanced(terms.slice(half), joinTwo));
}

interface Written {
  text: string;
  /** The number of subqueries that must come before it. */
  level: number;
  depth: number;
}

/** The text of some terms, and the subqueries over `table` that define the `working` columns that they use. */
export function writeTerms(roots: readonly Term[], table: string) {
  const { order, uses } = countUses(roots);
  const written = new Map<Term, Written>();
  const writtenOf = (term: Term) => written.get(term) ?? { text: term as string, level: 0, depth: 0 };
  const levels: Named[][] = [];
  const working: string[] = [];
  for (const term of order) {
    const parts = term.parts.map(writtenOf);
    const most = (key: 'level' | 'depth') => parts.reduce((top, part) => Math.max(top, part[key]), 0);
    const [text, level, depth] = [parts.map((part) => part.text).join(''), most('level'), most('depth') + 1];
    const isShared = Number(uses.get(term)) > 1 || depth > MOST_DEPTH;
    if (term.scope === 'inline' || !(isShared || term.scope === 'column')) {
      written.set(term, { text, level, depth });
      continue;
    }
    const name = `kernelkit_${working.length + 1}`;
    working.push(name);
    levels[level] ??= [];
    levels[level].push([name, text]);
    written.set(term, { text: name, level: level + 1, depth: 0 });
  }
  const source = levels.reduce(
    (inner, defined, level) => `(SELECT *,${aliased(defined)}\nFROM ${inner}) AS step${level + 1}`,
    table,
  );
  return { texts: roots.map((root) => writtenOf(root).text), source, working };
}

/** Every compound term, each after its parts, and how often each is used. */
function countUses(roots: readonly Term[]) {
  const uses = new Map<Term, number>();
  const order: Compound[] = [];
  const pending = roots.map((term) => ({ term, isOpen: false }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { term, isOpen } = next;
    if (typeof term === 'string') continue;
    if (isOpen) order.push(term);
    else if (uses.set(term, (uses.get(term) ?? 0) + 1).get(term) === 1) {
      pending.push({ term, isOpen: true });
      for (const part of term.parts) pending.push({ term: part, isOpen: false });
    }
  }
  return { order, uses };
}
