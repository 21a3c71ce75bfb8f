import { SAMPLES, type Sample } from '../samples.ts';
import { FileButton } from './parts/controls.tsx';
import { VIEWS } from './views/index.ts';

/** The first screen: a place for the user's file, and the samples. */
export function Start({
  onFiles,
  onSample,
}: {
  onFiles(files: File[]): void;
  onSample(sample: Sample): void;
}) {
  return (
    <main class="start">
      <section class="drop-zone">
        <h2>Drop a table here</h2>
        <p>CSV, Excel, JSON, Parquet, Arrow, BIOM, QIIME 2, WAV or EDF</p>
        <FileButton label="Open a file" primary multiple onFiles={onFiles} />
        <p class="hint">Everything is computed in this browser. Your data stay on your machine.</p>
      </section>
      <h2>Or try simulated data</h2>
      <ul class="samples">
        {SAMPLES.map((sample) => (
          <li key={sample.name}>
            <button type="button" onClick={() => onSample(sample)}>
              <small>{VIEWS.find(({ id }) => id === sample.view)?.label}</small>
              <strong>{sample.title}</strong>
              <span>{sample.description}</span>
            </button>
          </li>
        ))}
      </ul>
    </main>
  );
}
