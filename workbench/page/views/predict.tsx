import { useState } from 'preact/hooks';
import { useFlags } from '../hooks.ts';
import { ColumnPicker } from '../parts/column-picker.tsx';
import { Choice, Select } from '../parts/controls.tsx';
import { MoreOptions } from '../parts/more-options.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { groupingsOf, namesOf, type ViewProps } from './view.ts';

const TASKS = [
  ['classify', 'Classify'],
  ['regress', 'Regress'],
] as const;

const METHODS = {
  classify: [
    ['projected-bayes', 'Projected naive Bayes'],
    ['svm', 'Support vector machine'],
    ['kernel-bayes', 'Kernel naive Bayes'],
    ['discriminant', 'Linear discriminant'],
  ],
  regress: [
    ['pursuit', 'Projection pursuit'],
    ['svr', 'Support vector regression'],
    ['kernel-ridge', 'Kernel ridge'],
    ['least-squares', 'Least squares'],
  ],
} as const;

export function PredictView({ overview, input, callOf }: ViewProps) {
  const own = overview.featureTable ? [] : overview.columns;
  const about = [...own, ...overview.metadata];
  const targets = { classify: groupingsOf(about), regress: namesOf(about, ['number']) };
  const last = about.at(-1);
  const numberLast = last?.type === 'number' && !last.grouping;
  const [task, setTask] = useState<keyof typeof targets>(
    numberLast || targets.classify.length === 0 ? 'regress' : 'classify',
  );
  const states = {
    classify: useFlags({ target: targets.classify.at(-1) }),
    regress: useFlags({ target: targets.regress.at(-1) }),
  };
  const [flags, set] = states[task];

  const controls = (
    <>
      <Choice label="Task" value={task} options={TASKS} onChange={setTask} />
      <Select
        label="Target"
        value={flags.target}
        options={namesOf(about, task === 'classify' ? ['number', 'category'] : ['number'])}
        none={flags.target ? undefined : 'choose a column'}
        onChange={(target) => set({ target })}
      />
      <Select
        label="Method"
        value={flags.method}
        options={METHODS[task]}
        none="default"
        onChange={(method) => set({ method })}
      />
      <Select
        label="Keep together in a fold"
        hint="Rows that share a subject or a site."
        value={flags.group}
        options={namesOf(about, ['identifier', 'category', 'number'], flags.target)}
        none="none"
        onChange={(group) => set({ group })}
      />
      {own.length > 0 && (
        <ColumnPicker
          label="Predictors"
          names={namesOf(own, ['number', 'category'], flags.target, flags.group)}
          flags={flags}
          set={set}
        />
      )}
      <MoreOptions
        key={task}
        infos={overview.flags[task]}
        except="target method group"
        flags={flags}
        set={set}
      />
    </>
  );
  return (
    <Layout
      about="Predicts one column from the others, and scores that on rows it has not seen."
      controls={controls}
    >
      <Result
        key={task}
        pane={task}
        title={task === 'classify' ? 'Classification' : 'Regression'}
        call={callOf(task, { ...flags, metadata: input.metadata?.name })}
      />
    </Layout>
  );
}
