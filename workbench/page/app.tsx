import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { type Sample, sampleFile } from '../samples.ts';
import { type Input, inputOfFiles, saveFile, servedInput } from './input.ts';
import { FileButton } from './parts/controls.tsx';
import { Start } from './start.tsx';
import { Workspace } from './workspace.tsx';

export function App() {
  // Each table that is opened has a number, so that its views start afresh.
  const [{ input, serial }, setOpened] = useState<{ input?: Input; serial: number }>({ serial: 0 });
  const [error, setError] = useState<string>();
  const [fetching, setFetching] = useState(false);

  async function open(find: () => Input | Promise<Input> | undefined) {
    setError(undefined);
    try {
      const found = await find();
      setOpened((before) => ({ input: found, serial: before.serial + 1 }));
    } catch (fault) {
      setError((fault as Error).message);
    }
  }
  const openFiles = (files: File[]) => open(() => inputOfFiles(files));
  const openSample = (sample: Sample) => open(() => ({ table: sampleFile(sample), reading: {}, sample }));
  const dragging = useDrop(openFiles);

  useLayoutEffect(() => {
    const key = new URLSearchParams(location.search).get('key');
    if (key === null) return;
    setFetching(true);
    open(() => servedInput(key)).then(() => setFetching(false));
  }, []);

  useEffect(() => {
    document.title = `${input ? `${input.table.name} · ` : ''}kernelkit workbench`;
  }, [input]);

  return (
    <div class="app" data-dragging={dragging}>
      <header class="masthead">
        <h1>
          kernelkit <span>workbench</span>
        </h1>
        {input && (
          <>
            <p class="file-name">
              <strong>{input.table.name}</strong>
              {input.sample && <span class="badge">Simulated data</span>}
            </p>
            <div class="buttons">
              {input.sample && (
                <button type="button" onClick={() => saveFile(input.table)}>
                  Save sample
                </button>
              )}
              <button type="button" onClick={() => open(() => undefined)}>
                Samples
              </button>
              <FileButton label="Open a file" multiple onFiles={openFiles} />
            </div>
          </>
        )}
      </header>
      {error && (
        <p class="message error" role="alert">
          {error}
        </p>
      )}
      {input ? (
        <Workspace key={serial} input={input} onChange={(changed) => setOpened({ input: changed, serial })} />
      ) : fetching ? (
        <p class="message" role="status">
          Opening the file…
        </p>
      ) : (
        <Start onFiles={openFiles} onSample={openSample} />
      )}
    </div>
  );
}

/** Takes files dropped anywhere in the window, and says whether some are held over it. */
function useDrop(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover');
      if (event.type === 'drop' && event.dataTransfer.files.length > 0)
        onFiles([...event.dataTransfer.files]);
    };
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, handle, listening);
    return () => listening.abort();
  }, []);
  return dragging;
}
