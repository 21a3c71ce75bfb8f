// Fields for the flags that have no control of their own, made from the commands' own definitions and help.
import { toFlagName } from '../../../src/cli/framework/flags.ts';
import type { Typed } from '../../call.ts';
import type { FlagInfo } from '../../engine/execute.ts';
import type { SetFlags } from '../hooks.ts';
import { Select, TextField } from './controls.tsx';

interface Bound {
  infos: readonly FlagInfo[];
  flags: Typed;
  set: SetFlags;
}

/** Every flag of a command but for those in `except`. */
export function MoreOptions({ infos, except, flags, set }: Bound & { except: string }) {
  const hidden = ['columns', 'exclude', ...except.split(' ')];
  return (
    <details class="more">
      <summary>More options</summary>
      <FlagFields infos={infos.filter(({ key }) => !hidden.includes(key))} flags={flags} set={set} />
    </details>
  );
}

export function FlagFields({ infos, flags, set }: Bound) {
  return (
    <div class="fields">
      {infos.map(({ key, takes, help, negatable }) => {
        const field = { label: toFlagName(key), hint: help, value: flags[key] };
        const onChange = (value: string | undefined) => set({ [key]: value });
        if (takes === undefined) {
          const options = [['true', 'yes'] as const, ...(negatable ? [['false', 'no'] as const] : [])];
          const onSwitch = (value: string | undefined) => set({ [key]: value && value === 'true' });
          return <Select key={key} {...field} options={options} none="default" onChange={onSwitch} />;
        }
        // Capitals stand for a value to be typed. Without any, the words are all the choices.
        return /^[a-z\d-]+(?:\|[a-z\d-]+)+$/.test(takes) ? (
          <Select key={key} {...field} options={takes.split('|')} none="default" onChange={onChange} />
        ) : (
          <TextField key={key} {...field} placeholder={takes} onChange={onChange} />
        );
      })}
    </div>
  );
}
