import { KernelkitError, show } from '../../core/errors.ts';
import { LOSSES } from '../../pursuit/regression/losses.ts';
import type { Selection } from '../../schema/select.ts';
import { REGRESSORS, type RegressorName } from '../../workflow/assess/methods.ts';
import { planRegress, type RegressOptions } from '../../workflow/assess.ts';
import { defineCommand } from '../framework/command.ts';
import { flag } from '../framework/flags.ts';
import { supervisedFlags, supervisedOptions } from '../supervised/flags.ts';
import { runAssessment } from '../supervised/run-assessment.ts';

export default defineCommand({
  summary: 'Fit a regression, and score it beside least squares',
  description:
    "Adds each row's held-out prediction, and predicts the rows whose target is missing. Text columns are one-hot coded.",
  examples: [
    'kernelkit regress concrete.csv --target strength --model strength.json --plot strength.svg',
    'kernelkit regress soil.csv --target carbon --categories soil_type --coordinates x,y',
    'kernelkit regress houses.csv --target price --method least-squares --alpha auto',
  ],
  options: {
    method: flag.choice(
      Object.keys(REGRESSORS) as RegressorName[],
      'the regression (default: pursuit, or svr for compositions)',
    ),
    terms: flag.value('N|auto', 'pursuit: the number of terms (default: auto)'),
    loss: flag.choice(LOSSES, 'pursuit: what is minimised (default: squared)'),
    quantile: flag.number('pursuit: fit this quantile, between 0 and 1'),
    cost: flag.value('NUMBER|auto', "svr: the price of an error, in the target's units (default: auto)"),
    epsilon: flag.number("svr: errors up to this are free (default: a tenth of the target's sd)"),
    penalty: flag.value('NUMBER|auto', 'kernel-ridge (default: auto), least-squares (default: 0): the ridge'),
    targetTransform: flag.choice(
      ['kdi', 'standardize'],
      'fit a transformed target, and map predictions back',
    ),
    ...supervisedOptions,
  },
  flags: {
    ...supervisedFlags,
    degree: flag.number(
      "pursuit: 1 for local-linear curves (default), 0 for Nadaraya-Watson; or the polynomial kernel's degree",
      'N',
    ),
  },
  run: (context) =>
    runAssessment(context, {
      target: numericTarget,
      plan: (data, y, options) => planRegress(data, y, options as RegressOptions),
      report(y, { validation }) {
        const { loss, quantile = loss === 'quantile' ? 0.5 : undefined } = context.options;
        if (!validation || quantile === undefined) return;
        const predictions = validation.predictions as Float64Array;
        const coverage = y.filter((value, row) => value <= predictions[row]).length / y.length;
        context.report(
          { coverage },
          `Those scores judge a mean. As a ${quantile} quantile, the predictions cover ${coverage.toFixed(3)} of the held-out rows.`,
        );
      },
    }),
});

function numericTarget(rows: Selection): Float64Array {
  const { name, type } = rows.sheet.field(rows.target as string);
  if (type !== 'category') return rows.numbers();
  throw new KernelkitError(
    'invalid-data',
    `Column ${show(name)} holds text. To predict a class, use classify.`,
  );
}
