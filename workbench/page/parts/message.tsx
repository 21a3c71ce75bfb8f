import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { toFlagName } from '../../../src/cli/framework/flags.ts';

/** The flags that have controls, and the way to one. */
export const FlagLinks = createContext({ keys: [] as string[], reveal(_key: string) {} });

const CLASSES = { error: 'message error', warning: 'message warning', note: 'hint' };

/** A sentence of a command, in which each flag leads to its control. */
export function Message({ kind, text }: { kind: keyof typeof CLASSES; text: string }) {
  const { keys, reveal } = useContext(FlagLinks);
  const parts = text.split(/("(?:[^"\\]|\\.)*"|--[a-z]+(?:-[a-z]+)*)/).map((part, k) => {
    const key =
      part.startsWith('--') && keys.find((each) => toFlagName(each) === part.replace('--no-', '--'));
    if (!key) return part;
    return (
      <button key={k} type="button" class="link" onClick={() => reveal(key)}>
        {part}
      </button>
    );
  });
  return (
    <p class={CLASSES[kind]} role={kind === 'error' ? 'alert' : undefined}>
      {parts}
    </p>
  );
}
