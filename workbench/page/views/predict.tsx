import { useFit } from '../hooks.ts';
import { ColumnPicker } from '../parts/column-picker.tsx';
import { Choice, Select } from '../parts/controls.tsx';
import { Field, type Form, MoreOptions } from '../parts/fields.tsx';
import { AddFiles } from '../parts/files.tsx';
import { Layout, Result } from '../parts/result.tsx';
import { allNames, groupingsOf, listOf, namesOf, sampleColumns, type ViewProps } from './view.ts';

const TASKS = [
  ['classify', 'Classify'],
  ['regress', 'Regress'],
] as const;

const LEVELS = ['0.5', '0.8', '0.9', '0.95', '0.99'].map((level) => [level, `${100 * +level}%`] as const);

export function PredictView(props: ViewProps) {
  const { overview, files, settings, callOf } = props;
  const columns = sampleColumns(overview);
  const targets = { classify: groupingsOf(columns).at(-1), regress: namesOf(columns, 'number').at(-1) };
  const last = columns.at(-1);
  const likelyTask =
    (last?.type === 'number' && !last.grouping) || !targets.classify ? 'regress' : 'classify';
  const [chosen, choose] = settings('predict', { task: likelyTask, level: '0.9' });
  const task = chosen.task === 'classify' ? 'classify' : 'regress';
  const [flags, set] = settings(task, { target: targets[task] });

  // One coordinate places nothing, so the fit waits for the other.
  const coordinates = listOf(flags.coordinates).length > 1 ? flags.coordinates : undefined;
  const isHalfPlaced = !coordinates && listOf(flags.coordinates).length > 0;
  const fit = useFit(task, isHalfPlaced ? undefined : callOf(task, flags));
  const shown = task === 'regress' ? { level: chosen.level, coordinates } : {};
  const isApplied = fit.call && (files.rows ?? shown.level ?? shown.coordinates);
  const applying = isApplied ? callOf('apply', shown, { fit: fit.call, file: files.rows }) : undefined;
  const applied = useFit('applied', applying, !fit.current);

  const form = { infos: overview.flags[task], flags, set, names: namesOf(columns), fit };
  const likely = overview.featureTable ? [] : namesOf(overview.columns, 'number', 'category', 'date');
  const controls = (
    <>
      <Choice label="Task" value={task} options={TASKS} onChange={(task) => choose({ task })} />
      <Field form={form} name="target" label="Target" none="choose a column" />
      <Field form={form} name="method" label="Method" />
      <Field
        form={form}
        name="group"
        label="Keep together in a fold"
        hint="Rows that share a subject or a site."
      />
      <Coordinates form={{ ...form, names: namesOf(columns, 'number') }} />
      {task === 'regress' && (
        <Select
          label="Intervals"
          value={chosen.level}
          options={LEVELS}
          none="none"
          onChange={(level) => choose({ level })}
        />
      )}
      <AddFiles {...props} roles={['rows']} />
      <ColumnPicker label="Predictors" form={form} names={allNames(overview)} likely={likely} />
      <MoreOptions key={task} form={form} except="target method group coordinates columns exclude" />
    </>
  );
  return (
    <Layout
      about="Predicts one column from the others, and scores each method on rows that it has not seen."
      controls={controls}
    >
      <Result
        key={task}
        title={task === 'classify' ? 'Classification' : 'Regression'}
        fit={fit}
        empty={isHalfPlaced ? 'Choose the second coordinate.' : undefined}
      />
      {applying && fit.current && (
        <Result title={shown.coordinates ? 'Map' : files.rows ? 'New rows' : 'Intervals'} fit={applied}>
          {!files.rows && (
            <p class="message hint">
              The final model was fitted on these rows, so they flatter it. Add new rows
              {shown.coordinates ? ', such as the points of a grid,' : ''} to predict others.
            </p>
          )}
        </Result>
      )}
    </Layout>
  );
}

/** The two columns that place the rows. The second is offered once there is a first. */
function Coordinates({ form: { flags, set, names = [] } }: { form: Form }) {
  const [x, y] = listOf(flags.coordinates);
  const options = names.filter((name) => name !== flags.target);
  return (
    <>
      <Select
        label="Coordinate x"
        hint="Folds are then spatial blocks."
        flag="coordinates"
        value={x}
        options={options.filter((name) => name !== y)}
        none="none"
        onChange={(name) => set({ coordinates: name && [name, ...listOf(y)] })}
      />
      {x && (
        <Select
          label="Coordinate y"
          value={y}
          options={options.filter((name) => name !== x)}
          onChange={(name) => set({ coordinates: [x, ...listOf(name)] })}
        />
      )}
    </>
  );
}
