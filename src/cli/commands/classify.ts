import { CLASSIFIERS, type ClassifierName } from '../../workflow/assess/methods.ts';
import { type ClassifyOptions, planClassify } from '../../workflow/assess.ts';
import { defineCommand } from '../framework/command.ts';
import { flag } from '../framework/flags.ts';
import { unifiedLabels } from '../input/spellings.ts';
import { byClass, supervisedFlags, supervisedOptions } from '../supervised/flags.ts';
import { runAssessment } from '../supervised/run-assessment.ts';

export default defineCommand({
  summary: 'Fit a classifier, and score it beside plainer ones',
  description:
    "Adds each row's held-out prediction and class probabilities, and predicts the rows whose target is missing. Text columns are one-hot coded.",
  examples: [
    'kernelkit classify penguins.csv --target species --model species.json --plot species.svg',
    'kernelkit classify visits.csv --target outcome --method svm --group patient --output predicted.csv',
    'kernelkit classify table.biom --metadata samples.tsv --target diagnosis --compare',
  ],
  options: {
    method: flag.choice(
      Object.keys(CLASSIFIERS) as ClassifierName[],
      'the classifier (default: projected-bayes, or svm for compositions)',
    ),
    dimensions: flag.number('projected-bayes: the number of projections (default: 20)', 'N'),
    penalty: flag.value('NUMBER|auto', 'projected-bayes, discriminant: more gives smoother boundaries'),
    priors: byClass('observed|equal|A=1,B=2', "naive Bayes: the classes' priors (default: observed)"),
    cost: flag.value('NUMBER|auto', 'svm: the price of a row inside the margin (default: auto)'),
    classWeight: byClass('balanced|A=1,B=2', 'svm: multiplies the cost for each class'),
    compare: flag.switch('score the plain radial map, the powered one and clr on the same folds'),
    ...supervisedOptions,
  },
  flags: supervisedFlags,
  run: (context) =>
    runAssessment(context, {
      target: (rows) => unifiedLabels(context, rows, rows.target as string),
      plan: (data, labels, options) => planClassify(data, labels, options as ClassifyOptions),
    }),
});
