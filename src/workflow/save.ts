import * as v from 'valibot';
import { KernelkitError, show } from '../core/errors.ts';
import { type Loader, type Model, toSavedNumber } from '../core/model.ts';
import { estimators, type Listed } from './estimators.ts';
import { loadPipeline, type PipelineModel } from './pipeline/model.ts';

const FORMAT = 'kernelkit';
const VERSION = 1;

/** The longest saved model, in characters: just under the longest string that V8 can hold. */
export const MAX_MODEL_LENGTH = 500_000_000;

/** Models inside models, as in a tuned pipeline, go no deeper than this. */
const MAX_NESTING = 8;

export const loaders: Readonly<Record<string, Loader>> = {
  ...Object.fromEntries(estimators.flatMap(({ name, kind = name, load }) => (load ? [[kind, load]] : []))),
  pipeline: loadPipeline,
};

type Saved = ReturnType<NonNullable<Listed['load']>> | PipelineModel;

/** The `kind` of any model that can be saved. */
export type ModelKind = Saved['kind'];

/** The model of a given kind; by default, any model. */
export type ModelOf<Kind extends ModelKind = ModelKind> = Extract<Saved, { kind: Kind }>;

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
    const text = JSON.stringify({ format: FORMAT, version: VERSION, ...(toPlain(model) as object) });
    if (text.length <= MAX_MODEL_LENGTH) return text;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw tooLong();
}

/**
 * Reads a model that {@link saveModel} wrote, after checking every part of it. With `kind`, any other
 * kind of model is refused and the result has that model's type.
 *
 * @example loadModel(readFileSync('scaler.json', 'utf8'), 'kdi').transform(rows)
 */
export function loadModel<Kind extends ModelKind = ModelKind>(text: string, kind?: Kind): ModelOf<Kind> {
  const saved = parse(text);
  if (saved?.format !== FORMAT) throw invalid('it does not say "format": "kernelkit"');
  if (saved.version !== VERSION) {
    throw new KernelkitError(
      'invalid-model',
      `The model has format version ${show(saved.version)}, but this release reads version ${VERSION}. Upgrade kernelkit.`,
    );
  }
  if (kind !== undefined && saved.kind !== kind) {
    throw new KernelkitError('invalid-model', `Expected a ${show(kind)} model, but got ${show(saved.kind)}.`);
  }
  return restoreModel(saved) as ModelOf<Kind>;
}

/** Rebuilds a model from `{kind, ...state}`. */
export function restoreModel(saved: unknown, depth = 0): Model {
  const kind = (saved as { kind?: unknown } | null)?.kind;
  if (typeof kind !== 'string' || !Object.hasOwn(loaders, kind)) throw invalid(`its kind is ${show(kind)}`);
  if (depth > MAX_NESTING) throw invalid('its models are nested too deeply');
  try {
    return loaders[kind](saved, (nested) => restoreModel(nested, depth + 1));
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
    `A saved model can hold at most ${MAX_MODEL_LENGTH} characters. Fit on fewer rows, or with a rank.`,
  );
}
