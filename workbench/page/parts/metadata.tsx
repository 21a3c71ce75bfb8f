import type { ViewProps } from '../views/view.ts';
import { FileButton } from './controls.tsx';

/** Adds or removes the table of metadata that is joined to the samples. */
export function MetadataControl({ input, onChange }: Pick<ViewProps, 'input' | 'onChange'>) {
  const { metadata } = input;
  return (
    <fieldset class="control">
      <legend>Sample metadata</legend>
      <div class="buttons">
        <FileButton
          label={metadata ? 'Replace' : 'Add metadata'}
          onFiles={([file]) => onChange({ ...input, metadata: file })}
        />
        {metadata && (
          <button type="button" onClick={() => onChange({ ...input, metadata: undefined })}>
            Remove
          </button>
        )}
      </div>
      <p class="hint">{metadata?.name ?? 'A second table about the samples, joined by identifier.'}</p>
    </fieldset>
  );
}
