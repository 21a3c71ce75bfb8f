// The JSON around a model's state: its format, version and checksum.
import * as v from 'valibot';
import { checksumOf } from './checksum.ts';
import { KernelkitError, show } from './errors.ts';
import { type Loader, type Model, toSavedNumber } from './model.ts';

const FORMAT = 'kernelkit';
/** Version 1 has no checksum and no schema. */
const VERSION = 2;

/** The longest saved model, in characters: just under the longest string that V8 can hold. */
export const MAX_MODEL_LENGTH = 500_000_000;

/** Models inside models, as in a tuned pipeline, go no deeper than this. */
const MAX_NESTING = 8;

/** The loader of each kind of model. */
export type Loaders = Readonly<Record<string, Loader>>;

/**
 * Writes a model as JSON text. The loaded model predicts bit for bit as this one does.
 *
 * @example writeFileSync('scaler.json', saveModel(fitKdi(data)))
 */
export function saveModel(model: Model): string {
  if (!isModel(model)) {
    throw new KernelkitError('invalid-model', `saveModel takes a fitted model, but got ${show(model)}.`);
  }
  try {
    const contents = { format: FORMAT, version: VERSION, ...(toPlain(model) as object) };
    const text = JSON.stringify({ ...contents, checksum: checksumOf(contents) });
    if (text.length <= MAX_MODEL_LENGTH) return text;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw tooLong();
}

/** Reads saved text with some loaders, after checking every part of it. With `kind`, any other is refused. */
export function readModel(text: string, loaders: Loaders, kind?: string): Model {
  const { checksum, ...saved } = parse(text) ?? {};
  if (saved.format !== FORMAT) throw invalid('it does not say "format": "kernelkit"');
  if (saved.version !== 1 && saved.version !== VERSION) {
    throw new KernelkitError(
      'invalid-model',
      `The model has format version ${show(saved.version)}, but this release reads versions up to ${VERSION}. Upgrade kernelkit.`,
    );
  }
  if (kind !== undefined && saved.kind !== kind) {
    throw new KernelkitError('invalid-model', `Expected a ${show(kind)} model, but got ${show(saved.kind)}.`);
  }
  // The parts are checked first, since their errors can say what is wrong.
  const model = restore(saved, loaders);
  if ((saved.version === 1 && checksum === undefined) || checksum === checksumOf(saved)) return model;
  throw invalid('it was changed after it was saved');
}

/** Rebuilds a model from `{kind, ...state}`. */
export function restore(saved: unknown, loaders: Loaders, depth = 0): Model {
  const kind = (saved as { kind?: unknown } | null)?.kind;
  if (typeof kind !== 'string' || !Object.hasOwn(loaders, kind)) throw invalid(`its kind is ${show(kind)}`);
  if (depth > MAX_NESTING) throw invalid('its models are nested too deeply');
  try {
    return loaders[kind](saved, (nested) => restore(nested, loaders, depth + 1));
  } catch (error) {
    if (!v.isValiError(error)) throw error;
    const [issue] = error.issues;
    throw invalid(`${v.getDotPath(issue) ?? kind}: ${issue.message.slice(0, 120).replace(/\s+/g, ' ')}`);
  }
}

function parse(text: string): Record<string, unknown> | null {
  if (typeof text !== 'string') throw invalid(`expected JSON text, but got ${show(text)}`);
  if (text.length > MAX_MODEL_LENGTH) throw tooLong();
  try {
    return JSON.parse(text.trim());
  } catch {
    throw invalid('it is not JSON, or is cut short');
  }
}

function toPlain(value: unknown): unknown {
  if (typeof value === 'number') return toSavedNumber(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], toPlain);
  const fields = isModel(value) ? { kind: value.kind, ...value.toState() } : value;
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, toPlain(field)]));
}

function isModel(value: unknown): value is Model {
  return typeof (value as Model | null)?.toState === 'function';
}

function invalid(cause: string): KernelkitError {
  return new KernelkitError('invalid-model', `This is not a valid kernelkit model: ${cause}. Save it again.`);
}

function tooLong(): KernelkitError {
  return new KernelkitError(
    'limit-exceeded',
    `A saved model can hold at most ${MAX_MODEL_LENGTH} characters. Use fewer rows or columns, or a rank.`,
  );
}
