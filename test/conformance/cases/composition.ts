import { fitComposition } from '../../../src/index.ts';

export default [
  ['radial', { power: 0.5 }],
  ['clr', {}],
].map(([map, defaults]) => ({
  name: `composition-${map}`,
  fit: (data, _target, options) => fitComposition(data, { map, ...defaults, ...options }),
  apply: (model, data) => model.transform(data),
  shifts: false,
  bad: [{ power: 0 }, { zeros: 'ignore' }, { map: 'alr' }],
}));
