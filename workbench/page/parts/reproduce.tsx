import { useEffect, useId, useState } from 'preact/hooks';
import type { Product } from '../../call.ts';
import type { Outcome } from '../../engine/engine.ts';
import { saveFile } from '../input.ts';
import { enqueue } from '../worker-queue.ts';
import { Tabs } from './tabs.tsx';

const PRODUCT_LABELS: Record<Product, string> = { output: 'Table', model: 'Model', plot: 'SVG' };

/** A button for each file of an outcome. They wait while it is `stale`, so that none gives an old result. */
export function Downloads({ pane, outcome, stale }: { pane: string; outcome: Outcome; stale: boolean }) {
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);
  async function download(product: Product) {
    if (stale || busy) return;
    setError(undefined);
    setBusy(true);
    await enqueue((engine) => engine.download(pane, outcome.call, product)).then(saveFile, (fault) =>
      setError(fault.message),
    );
    setBusy(false);
  }
  return (
    <div class="buttons downloads">
      {outcome.products.map((product) => (
        <button
          key={product}
          type="button"
          aria-label={`Download ${PRODUCT_LABELS[product]}`}
          aria-disabled={stale || busy}
          onClick={() => download(product)}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10" />
          </svg>
          {PRODUCT_LABELS[product]}
        </button>
      ))}
      {error && (
        <p class="message error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

const LANGUAGES = [
  { id: 'commandLine', label: 'Command' },
  { id: 'program', label: 'TypeScript' },
];

/** The command and the program that give an outcome. */
export function Reproduce({ outcome }: { outcome: Outcome }) {
  const prefix = useId();
  const [language, setLanguage] = useState('commandLine');
  const [copied, setCopied] = useState(false);
  const code = language === 'program' ? outcome.program : outcome.commandLine;
  useEffect(() => setCopied(false), [code]);
  async function copy() {
    // A page served without HTTPS has no clipboard, so the code is selected as well.
    getSelection()?.selectAllChildren(document.getElementById(`${prefix}-panel`) as Element);
    await navigator.clipboard?.writeText(code).then(
      () => setCopied(true),
      () => {},
    );
  }
  return (
    <div class="reproduce">
      <div class="reproduce-head">
        <Tabs
          label="Reproduce it"
          prefix={prefix}
          tabs={LANGUAGES}
          current={language}
          onSelect={setLanguage}
        />
        <button type="button" onClick={copy}>
          {copied ? 'Copied' : 'Copy'}
        </button>
      </div>
      <pre id={`${prefix}-panel`} role="tabpanel" aria-labelledby={`${prefix}-${language}`}>
        {language === 'program'
          ? code
          : code.split(/ (?=--)/).map((part, k) => [k > 0 && ' ', <span key={k}>{part}</span>])}
      </pre>
    </div>
  );
}
