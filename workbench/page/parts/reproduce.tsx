import { useEffect, useId, useMemo, useState } from 'preact/hooks';
import { type Call, commandLine, type Product, productName } from '../../call.ts';
import type { Outcome } from '../../engine/outcome.ts';
import type { Fit } from '../hooks.ts';
import { saveFile } from '../input.ts';
import { enqueue } from '../worker-queue.ts';
import { Message } from './message.tsx';
import { Tabs } from './tabs.tsx';

const PRODUCT_LABELS: Record<Product, string> = {
  output: 'Table',
  drivers: 'Drivers',
  model: 'Model',
  onnx: 'ONNX',
  plot: 'SVG',
};

interface DownloadsProps {
  fit: Fit;
  products: readonly Product[];
  /** The call that draws the picture, if that is another. */
  pictured?: Call;
}

/** A button for each file. It gives the file of the present settings, and waits for their fit if need be. */
export function Downloads({ fit: { pane, call }, products, pictured }: DownloadsProps) {
  const [error, setError] = useState<string>();
  const [waiting, setWaiting] = useState<readonly Product[]>([]);
  const wanted = useMemo(() => new AbortController(), [JSON.stringify(call)]);
  useEffect(() => {
    setError(undefined);
    return () => wanted.abort();
  }, [wanted]);
  async function download(product: Product) {
    const source = ((product === 'plot' && pictured) || call) as Call;
    setWaiting((before) => [...before, product]);
    await enqueue((engine) => engine.download(pane, source, product), wanted.signal).then(
      saveFile,
      (fault) => wanted.signal.aborted || setError(fault.message),
    );
    setWaiting((before) => before.filter((each) => each !== product));
  }
  const labelOf = (product: Product) =>
    product === 'output' && !productName(call as Call, product).endsWith('.csv')
      ? 'Recording'
      : PRODUCT_LABELS[product];
  return (
    <div class="buttons downloads">
      {products.map((product) => (
        <button
          key={product}
          type="button"
          aria-label={`Download ${labelOf(product)}`}
          data-waiting={waiting.includes(product)}
          onClick={() => download(product)}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10" />
          </svg>
          {labelOf(product)}
        </button>
      ))}
      {error && <Message kind="error" text={error} />}
    </div>
  );
}

const LANGUAGES = [
  { id: 'commandLine', label: 'Command' },
  { id: 'program', label: 'TypeScript' },
];

/** The commands and the program that give an outcome. */
export function Reproduce({ outcome, pictured }: { outcome: Outcome; pictured?: Call }) {
  const prefix = useId();
  const [language, setLanguage] = useState('commandLine');
  const [copied, setCopied] = useState(false);
  const calls = [outcome.call.fit, outcome.call, pictured].filter((call) => call !== undefined);
  const code = language === 'program' ? outcome.program : calls.map(commandLine).join('\n');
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
          : code.split(/( (?=--)|\n)/).map((part, k) => (k % 2 ? part : <span key={k}>{part}</span>))}
      </pre>
    </div>
  );
}
