// The open files with their state, kept in step with the address and the browser's history.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { SAMPLES, type Sample, sampleFile } from '../samples.ts';
import { servedFiles } from './input.ts';
import { fromAddress, type State, toAddress } from './state.ts';

export interface Session {
  /** Names it in the entries of the history. */
  id: number;
  opened: File[];
  /** Whether some of those came from the user's disk, which the page cannot read again by itself. */
  fromDisk?: boolean;
  state: State;
}

/** Safari refuses more than 100 changes of address in 30 seconds, and a slider makes more. */
const ADDRESS_DELAY = 300;

export const newSession = (opened: File[] = [], state = fromAddress('')): Session => ({
  id: Math.random(),
  opened,
  state,
});

export function sampleSession(sample: Sample, state?: State): Session {
  const file = sampleFile(sample);
  const { name, view, presets: settings = {} } = sample;
  return newSession([file], state ?? { view, files: { table: file.name }, sample: name, settings });
}

/** What the address asks for. Files from the user's disk are there only if they are still `opened`. */
async function sessionAt({ hash, search }: Location, { opened, fromDisk }: Session): Promise<Session> {
  const state = fromAddress(hash);
  const hasTable = (files: File[]) => files.some(({ name }) => name === state.files.table);
  if (hasTable(opened)) return { ...newSession(opened, state), fromDisk };
  const sample = SAMPLES.find(({ name }) => name === state.sample);
  if (sample) return sampleSession(sample, state);
  const key = new URLSearchParams(search).get('key');
  if (key === null || (hash && !state.files.table)) return newSession([], state);
  const { files, reading, opened: served } = await servedFiles(key);
  return newSession(
    hash && !hasTable(served) ? [] : served,
    hash ? state : { ...state, files, settings: { reading } },
  );
}

export function useSession(onError: (error: Error) => void) {
  const [session, setSession] = useState<Session>();
  /** Every session of this page, so that Back returns to its files. */
  const sessions = useRef(new Map<number, Session>()).current;
  const shown = useRef<Session>(undefined);
  const isRestoring = useRef(true);

  useLayoutEffect(() => {
    async function restore() {
      const known = sessions.get(history.state);
      const found = known
        ? { ...known, state: { ...known.state, view: fromAddress(location.hash).view } }
        : await sessionAt(location, shown.current ?? newSession()).catch((error) => onError(error));
      isRestoring.current = true;
      setSession(found ?? newSession([], fromAddress(location.hash)));
    }
    restore();
    addEventListener('popstate', restore);
    return () => removeEventListener('popstate', restore);
  }, []);

  useLayoutEffect(() => {
    if (!session) return;
    const before = shown.current;
    const isStep = session.id !== before?.id || session.state.view !== before.state.view;
    const method = isStep && !isRestoring.current ? 'pushState' : 'replaceState';
    const write = () => history[method](session.id, '', toAddress(session.state));
    sessions.set(session.id, session);
    shown.current = session;
    isRestoring.current = false;
    // An address that has failed to open stays as it is, to be reloaded.
    if (!before && session.opened.length === 0) return;
    if (isStep) return void write();
    const timer = setTimeout(write, ADDRESS_DELAY);
    return () => clearTimeout(timer);
  }, [session]);

  useEffect(() => {
    if (!session?.fromDisk) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [session?.fromDisk]);

  return [session, setSession] as const;
}
