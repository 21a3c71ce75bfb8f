import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FileRole } from '../call.ts';
import { saveFile } from './input.ts';
import { FileButton } from './parts/controls.tsx';
import { ROLE_LABELS } from './parts/files.tsx';
import { newSession, type Session, sampleSession, useSession } from './session.ts';
import { Start } from './start.tsx';
import { fromAddress } from './state.ts';
import { ask } from './worker-queue.ts';
import { Workspace } from './workspace.tsx';

export function App() {
  const [error, setError] = useState<string>();
  const [opening, setOpening] = useState(false);
  const [session, setSession] = useSession(({ message }) => setError(message));
  const table = session?.opened.find(({ name }) => name === session.state.files.table);

  async function change(find: (before: Session) => Session | Promise<Session>) {
    setError(undefined);
    setOpening(true);
    try {
      setSession(await find(session ?? newSession()));
    } catch (fault) {
      setError((fault as Error).message);
    }
    setOpening(false);
  }
  const open = (files: File[]) => change((before) => withTable(before, files));
  const add = (file: File, role: FileRole) => change((before) => withFile(before, file, role));
  const dragging = useDrop((files) =>
    change(async (before) => {
      const role = table && files.length === 1 && (await roleBeside(before, files[0], table));
      return role ? withFile(before, files[0], role) : withTable(before, files);
    }),
  );

  useEffect(() => {
    document.title = `${table ? `${table.name} · ` : ''}kernelkit workbench`;
  }, [table]);

  const { files = {}, sample } = session?.state ?? {};
  const isOpen = (name: string) => session?.opened.some((file) => file.name === name);
  const lost = Object.values(files).filter((name) => !isOpen(name));
  return (
    <div class="app" data-dragging={dragging} aria-busy={opening || !session}>
      <header class="masthead">
        <h1>
          kernelkit <span>workbench</span>
        </h1>
        {table && (
          <>
            <p class="file-name">
              <strong>{table.name}</strong>
              {sample && <span class="badge">Simulated data</span>}
              {Object.entries(files)
                .filter(([role, name]) => role !== 'table' && isOpen(name))
                .map(([role, name]) => (
                  <span key={role} class="hint">
                    {ROLE_LABELS[role as FileRole]}: {name}
                  </span>
                ))}
            </p>
            <div class="buttons">
              {sample && (
                <button type="button" onClick={() => saveFile(table)}>
                  Save sample
                </button>
              )}
              <button type="button" onClick={() => change(() => newSession())}>
                Samples
              </button>
              <FileButton label="Open a file" multiple onFiles={open} />
            </div>
          </>
        )}
      </header>
      {error && (
        <p class="message error" role="alert">
          {error}
        </p>
      )}
      {!error && lost.length > 0 && (
        <p class="message warning" role="status">
          The settings are kept. To go on, drop {lost.join(' and ')} on the page again.
        </p>
      )}
      {!session ? (
        <p class="message" role="status">
          Opening the file…
        </p>
      ) : table ? (
        <Workspace
          key={session.id}
          session={session}
          onAdd={add}
          onChange={(update) => setSession((before) => before && { ...before, state: update(before.state) })}
        />
      ) : (
        <Start onFiles={open} onSample={(chosen) => change(() => sampleSession(chosen))} />
      )}
    </div>
  );
}

/** A session for other files. The table that the settings were made for keeps them, and its roles. */
async function withTable({ state, opened }: Session, files: File[]): Promise<Session> {
  const isAmong = (name?: string) => files.some((file) => file.name === name);
  if (isAmong(state.files.table)) {
    const all = [...opened.filter(({ name }) => !isAmong(name)), ...files];
    const roles = files.length > 1 ? await ask((engine) => engine.rolesAmong(files)) : {};
    const added = Object.entries(roles).filter(([, name]) => !Object.values(state.files).includes(name));
    const next = { ...state, sample: undefined, files: { ...Object.fromEntries(added), ...state.files } };
    return { ...newSession(all, next), fromDisk: true };
  }
  const roles = files.length > 1 ? await ask((engine) => engine.rolesAmong(files)) : { table: files[0].name };
  return { ...newSession(files, { ...fromAddress(''), files: roles }), fromDisk: true };
}

function withFile(session: Session, file: File, role: FileRole): Session {
  const { opened, state } = session;
  if (file.name === state.files.table)
    throw new Error(`The table is called ${file.name} too. Rename one of them.`);
  const others = Object.entries(state.files).filter(([, name]) => name !== file.name);
  return {
    ...session,
    fromDisk: true,
    opened: [...opened.filter(({ name }) => name !== file.name), file],
    state: { ...state, files: { ...Object.fromEntries(others), [role]: file.name } },
  };
}

/** The role of a file that is dropped beside a table: the one that it had, or the one that its contents show. */
async function roleBeside({ state }: Session, file: File, table: File): Promise<FileRole | undefined> {
  const had = Object.entries(state.files).find(([, name]) => name === file.name)?.[0] as FileRole | undefined;
  if (had === 'table') return undefined;
  return had ?? ask((engine) => engine.roleOf(file, table));
}

/** Takes files dropped anywhere in the window, and says whether some are held over it. */
function useDrop(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const latest = useRef(onFiles);
  latest.current = onFiles;
  useLayoutEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover');
      if (event.type === 'drop' && event.dataTransfer.files.length > 0)
        latest.current([...event.dataTransfer.files]);
    };
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, handle, listening);
    return () => listening.abort();
  }, []);
  return dragging;
}
