import type { Model } from '../core/model.ts';
import { type Loaders, readModel, restore } from '../core/model-file.ts';
import { estimators, type Listed } from './estimators.ts';
import { loadPipeline } from './pipeline/load.ts';
import type { PipelineModel } from './pipeline/model.ts';

export { saveModel } from '../core/model-file.ts';

export const loaders: Loaders = {
  ...Object.fromEntries(estimators.flatMap(({ name, kind = name, load }) => (load ? [[kind, load]] : []))),
  pipeline: loadPipeline,
};

type Saved = ReturnType<NonNullable<Listed['load']>> | PipelineModel;

/** The `kind` of any model that can be saved. */
export type ModelKind = Saved['kind'];

/** The model of a given kind; by default, any model. */
export type ModelOf<Kind extends ModelKind = ModelKind> = Extract<Saved, { kind: Kind }>;

/**
 * Reads a model that `saveModel` wrote, after checking every part of it. With `kind`, any other
 * kind of model is refused and the result has that model's type.
 *
 * @example loadModel(readFileSync('scaler.json', 'utf8'), 'kdi').transform(rows)
 */
export function loadModel<Kind extends ModelKind = ModelKind>(text: string, kind?: Kind): ModelOf<Kind> {
  return readModel(text, loaders, kind) as ModelOf<Kind>;
}

/** Rebuilds a model from `{kind, ...state}`. */
export function restoreModel(saved: unknown): Model {
  return restore(saved, loaders);
}
