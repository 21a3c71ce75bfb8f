import { ClusterView } from './cluster.tsx';
import { CompositionsView } from './compositions.tsx';
import { CurvesView } from './curves.tsx';
import { PredictView } from './predict.tsx';
import { ScaleView } from './scale.tsx';
import { SeparateView } from './separate.tsx';

export const VIEWS = [
  { id: 'scale', label: 'Scale', View: ScaleView },
  { id: 'density', label: 'Density and smooth', View: CurvesView },
  { id: 'separate', label: 'Separate', View: SeparateView },
  { id: 'predict', label: 'Classify and regress', View: PredictView },
  { id: 'cluster', label: 'Cluster', View: ClusterView },
  { id: 'compositions', label: 'Compositions', View: CompositionsView },
];
