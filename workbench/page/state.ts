// The page's one state, and its form in the address.
import * as v from 'valibot';
import { FILE_ROLES, type FileRoles, type Typed } from '../call.ts';

export interface State {
  view: string;
  files: FileRoles;
  /** The name of the sample that the table is, if it is one. */
  sample?: string;
  /** The flags that the user has set: under `reading`, and under each command or view. `''` turns a preset off. */
  settings: Readonly<Record<string, Typed>>;
}

const typed = v.record(v.string(), v.union([v.string(), v.boolean(), v.array(v.string())]));
const SECTION = 'set-';

export function toAddress({ view, files, sample, settings }: State): string {
  const sections = Object.entries(settings).map(([name, flags]) => [SECTION + name, JSON.stringify(flags)]);
  const pairs = [...Object.entries({ view, sample, ...files }), ...sections];
  return `#${new URLSearchParams(pairs.filter(([, text]) => text && text !== '{}') as string[][])}`;
}

/** Parts of an address that are damaged are passed over. */
export function fromAddress(hash: string): State {
  const pairs = new URLSearchParams(hash.slice(1));
  const sections = [...pairs].flatMap(([key, text]) => {
    const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), typed), text);
    return success && key.startsWith(SECTION) ? [[key.slice(SECTION.length), output]] : [];
  });
  return {
    view: pairs.get('view') ?? 'data',
    files: Object.fromEntries(
      FILE_ROLES.filter((role) => pairs.has(role)).map((role) => [role, pairs.get(role)]),
    ),
    sample: pairs.get('sample') ?? undefined,
    settings: Object.fromEntries(sections),
  };
}

/** The flags that give a column a role, and so keep it out of the data. */
export const ROLES = ['target', 'group', 'blocks', 'strata', 'weights', 'by', 'covariates'];
/** With those whose column may be among the data too. */
export const COLUMN_FLAGS = [...ROLES, 'time', 'order', 'color', 'coordinates'];

/** Flags after some changes. The target has no other role, so whichever was set last stands. */
export function withChanges(flags: Typed, changes: Typed): Typed {
  const next = { ...flags, ...changes };
  const { target } = next;
  for (const key of COLUMN_FLAGS.filter((each) => each !== 'target' && each !== 'color')) {
    const value = next[key];
    if (!target || ![value].flat().includes(target as string)) continue;
    if (key in changes) next.target = '';
    else next[key] = typeof value === 'object' ? value.filter((name) => name !== target) : '';
  }
  return next;
}

/** The flags in force: the presets, and over them those that were set. */
export function flagsOf(presets: Typed, set: Typed = {}): Typed {
  return Object.fromEntries(
    Object.entries({ ...presets, ...set }).filter(([, value]) => value !== '' && value !== undefined),
  );
}

/** The state after some changes to the flags of one section. */
export function withFlags(state: State, section: string, presets: Typed, changes: Typed): State {
  const own = state.settings[section];
  const next = withChanges({ ...flagsOf(presets), ...own }, changes);
  const kept = Object.entries(next).flatMap(([key, value = '']) =>
    value === '' && presets[key] === undefined && own?.[key] !== '' ? [] : [[key, value]],
  );
  return { ...state, settings: { ...state.settings, [section]: Object.fromEntries(kept) } };
}

/** The roles after one file is given another, or none. The file that had it takes this file's old role. */
export function withRole(files: FileRoles, name: string, role: keyof FileRoles | undefined): FileRoles {
  const old = FILE_ROLES.find((each) => files[each] === name);
  const next = { ...files, ...(old && { [old]: role && files[role] }), ...(role && { [role]: name }) };
  return Object.fromEntries(Object.entries(next).filter(([, file]) => file !== undefined));
}
