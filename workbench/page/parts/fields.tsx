// Controls made from the commands' own flags. Each shows what was set, or else what the analysis decided.
import { toFlagName } from '../../../src/cli/framework/flags.ts';
import { brief } from '../../../src/cli/framework/messages.ts';
import type { Typed } from '../../call.ts';
import type { FlagInfo } from '../../engine/execute.ts';
import type { Fit, SetFlags } from '../hooks.ts';
import { COLUMN_FLAGS } from '../state.ts';
import { Select, TextField } from './controls.tsx';

/** What the controls of a view are bound to. */
export interface Form {
  infos: readonly FlagInfo[];
  flags: Typed;
  set: SetFlags;
  /** The columns that can be given a role. */
  names?: readonly string[];
  fit?: Fit;
  /** Decisions besides those of `fit`. */
  decided?: Record<string, unknown>;
}

interface FieldProps {
  form: Form;
  name: string;
  /** Without one, it has the flag's name and help. */
  label?: string;
  hint?: string;
  /** What it says while the flag is not set and nothing is decided. */
  none?: string;
  onChange?(value: string | undefined): void;
}

/** The control of one flag. */
export function Field({ form, name, label, hint, none, onChange }: FieldProps) {
  const { infos, flags, set, names = [], fit } = form;
  const { takes, help, negatable, choices } = infos.find(({ key }) => key === name) as FlagInfo;
  const decided =
    flags[name] === undefined ? textOf(fit?.current?.decided[name] ?? form.decided?.[name]) : '';
  const auto = decided && (decided === 'auto' ? decided : `auto: ${decided}`);
  const field = {
    ...{ label: label ?? toFlagName(name), hint: label ? hint : help, flag: name, value: flags[name] },
    onChange: onChange ?? ((value: string | undefined) => set({ [name]: value })),
  };
  if (takes === undefined) {
    const options = [['true', 'yes'] as const, ...(negatable ? [['false', 'no'] as const] : [])];
    const onSwitch = (value: string | undefined) => set({ [name]: value && value === 'true' });
    return <Select {...field} options={options} none={auto || 'default'} onChange={onSwitch} />;
  }
  // Capitals stand for a value of the user's, and the words beside them are further choices.
  const forms = takes.split('|');
  const words = forms.filter((word) => /^[a-z\d-]+$/.test(word));
  if (COLUMN_FLAGS.includes(name) && forms[0] === 'NAME') {
    const columns = names.filter((each) => name === 'target' || each !== flags.target);
    const unset = auto || none || (words.includes('none') ? 'auto' : 'none');
    return <Select {...field} options={[...new Set([...words, ...columns])]} none={unset} />;
  }
  const options = choices ?? (words.length === forms.length ? words : undefined);
  if (options) return <Select {...field} options={options} none={auto || none || 'default'} />;
  return <TextField {...field} placeholder={auto || none || takes} />;
}

/** A decided value in a few characters, if it is a simple one. */
function textOf(value: unknown): string {
  if (typeof value === 'number') return brief(value, 6);
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map(textOf).join(',');
  return typeof value === 'string' ? value : '';
}

/** Every flag of the form that has no control among `except`, or in Data. */
export function MoreOptions({ form, except }: { form: Form; except: string }) {
  const hidden = ['types', ...except.split(' ')];
  const keys = form.infos.filter(({ key, file }) => !file && !hidden.includes(key)).map(({ key }) => key);
  const given = keys.filter((key) => form.flags[key] !== undefined);
  return (
    <details class="more">
      <summary>
        More options {given.length > 0 && <span class="hint">{given.map(toFlagName).join(' ')}</span>}
      </summary>
      <div class="fields">
        {keys.map((key) => (
          <Field key={key} form={form} name={key} />
        ))}
      </div>
    </details>
  );
}
