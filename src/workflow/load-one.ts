// Each of these reads one kind of saved model. Unlike `loadModel`, it brings no other method into a bundle.
import type { Loader, Model } from '../core/model.ts';
import { readModel } from '../core/model-file.ts';
import { type KdiModel, loadKdi as kdi } from '../scaling/kdi-model.ts';

function readOne<M extends Model>(text: string, kind: M['kind'], loader: Loader<M>): M {
  return readModel(text, { [kind]: loader }, kind) as M;
}

/** @example loadKdi(await (await fetch('scaler.json')).text()).transform(rows) */
export const loadKdi = (text: string): KdiModel => readOne(text, 'kdi', kdi);
