import { LINEAR_TREND } from '../../analysis/supervised/validators.ts';
import { defineCommand } from '../framework/command.ts';
import type { Flag } from '../framework/flags.ts';
import { flag } from '../framework/flags.ts';
import { supervisedFlags, supervisedOptions } from '../supervised/flags.ts';
import { runAssessment } from '../supervised/run-assessment.ts';

const { degree, ...options } = supervisedOptions('regressor', {
  quantile: flag.number('predict this quantile, between 0 and 1, in place of the mean'),
  trend: flag.text('METHOD', `kriging: the regression on the other columns (default: ${LINEAR_TREND})`),
  targetTransform: flag.choice(['kdi', 'standardize'], 'fit a transformed target, and map predictions back'),
}) as ReturnType<typeof supervisedOptions> & { degree: Flag };

export default defineCommand({
  summary: 'Fit a regression, score it on held-out rows, and rank the columns',
  description:
    "Adds each row's held-out prediction, and predicts the rows whose target is missing. It takes numbers, text, dates and gaps. The saved model gives intervals, with apply --level.",
  examples: [
    'kernelkit regress concrete.csv --target strength --model strength.json --plot strength.svg',
    'kernelkit regress soil.csv --target carbon --coordinates x,y --method kriging',
    'kernelkit regress sales.csv --target units --time date --quantile 0.95',
  ],
  options,
  flags: {
    ...supervisedFlags,
    degree: flag.number(`${degree.help}; or ${supervisedFlags.degree.help}`, 'N'),
  },
  run: (context) => runAssessment(context, 'regressor'),
});
