import type { FunctionComponent } from 'preact';
import type { CommandName } from '../../call.ts';
import { ClusterView } from './cluster.tsx';
import { CompositionsView } from './compositions.tsx';
import { CurvesView } from './curves.tsx';
import { PredictView } from './predict.tsx';
import { ScaleView } from './scale.tsx';
import { SeparateView } from './separate.tsx';
import type { ViewProps } from './view.ts';

export const VIEWS: {
  id: string;
  label: string;
  View: FunctionComponent<ViewProps>;
  commands: CommandName[];
}[] = [
  { id: 'scale', label: 'Scale', View: ScaleView, commands: ['scale'] },
  { id: 'density', label: 'Density and smooth', View: CurvesView, commands: ['density', 'smooth'] },
  { id: 'separate', label: 'Separate', View: SeparateView, commands: ['ica'] },
  { id: 'predict', label: 'Classify and regress', View: PredictView, commands: ['classify', 'regress'] },
  { id: 'cluster', label: 'Cluster', View: ClusterView, commands: ['cluster'] },
  { id: 'compositions', label: 'Compositions', View: CompositionsView, commands: ['ordinate', 'test'] },
];
