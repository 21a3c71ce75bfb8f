// The kinds of control that views are made of.
import type { ComponentChildren } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { useGradually } from '../hooks.ts';

interface Labelled {
  label: string;
  hint?: ComponentChildren;
  /** The keys of the flags that it sets, by which a message leads to it. */
  flag?: string;
}

/** Gives its control the attributes that tie it to a label and a hint. */
export function Control({
  label,
  hint,
  flag,
  aside,
  children,
}: Labelled & {
  aside?: string;
  children(attributes: { id: string; 'aria-describedby'?: string }): ComponentChildren;
}) {
  const id = useId();
  return (
    <div class="control" data-flag={flag}>
      <div class="control-head">
        <label for={id}>{label}</label>
        {aside && <span aria-hidden="true">{aside}</span>}
      </div>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p class="hint" id={`${id}-hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}

interface SelectProps extends Labelled {
  value: unknown;
  /** Values, or pairs of a value and its label. */
  options: readonly (string | readonly [string, string])[];
  /** The label of a first entry that stands for no value. */
  none?: string;
  onChange(value: string | undefined): void;
}

export function Select({ value, options, none, onChange, ...labelled }: SelectProps) {
  const all = options.map((option) => (typeof option === 'string' ? [option, option] : option));
  const pairs = useGradually(all);
  // A value that is in force is always shown, even if it is no longer offered.
  const text = String(value ?? '');
  if (text && !pairs.some(([each]) => each === text))
    pairs.push(all.find(([each]) => each === text) ?? [text, text]);
  return (
    <Control {...labelled}>
      {(attributes) => (
        <select
          {...attributes}
          value={text}
          onChange={(event) => onChange(event.currentTarget.value || undefined)}
        >
          {[...(none || !text ? [['', none ?? 'choose one']] : []), ...pairs].map(([each, label]) => (
            <option key={each} value={each}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Control>
  );
}

interface TextProps extends Labelled {
  value: unknown;
  placeholder?: string;
  onChange(value: string | undefined): void;
}

/** Text that takes effect on Enter, or on leaving the field. */
export function TextField({ value, placeholder, onChange, ...labelled }: TextProps) {
  const text = String(value ?? '');
  const typed = useRef({ over: text, text });
  if (typed.current.over !== text) typed.current = { over: text, text };
  return (
    <Control {...labelled}>
      {(attributes) => (
        <input
          {...attributes}
          type="text"
          autocomplete="off"
          spellcheck={false}
          placeholder={placeholder}
          // A result that arrives while someone types must not wipe what they have typed.
          value={typed.current.text}
          onInput={(event) => {
            typed.current.text = event.currentTarget.value;
          }}
          onChange={(event) => onChange(event.currentTarget.value.trim() || undefined)}
        />
      )}
    </Control>
  );
}

interface SliderProps extends Labelled {
  /** The values that it stops at, in order. */
  stops: readonly string[];
  value: string;
  /** Whether the data chose the value. */
  auto?: boolean;
  ends: readonly [string, string];
  disabled?: boolean;
  onChange(value: string): void;
}

export function Slider({ stops, value, auto, ends, disabled, onChange, ...labelled }: SliderProps) {
  // While the value is being chosen there is none, and the thumb stays where it was.
  const at = useRef(0);
  const next = stops.findIndex((stop) => stop === value || Number(stop) >= Number(value));
  if (value) at.current = next < 0 ? stops.length - 1 : next;
  return (
    <Control {...labelled} aside={`${auto ? 'auto ' : ''}${value.replace('inf', '∞')}`.trim()}>
      {(attributes) => (
        <>
          <input
            {...attributes}
            type="range"
            min={0}
            max={stops.length - 1}
            value={at.current}
            aria-valuetext={value}
            disabled={disabled}
            onInput={(event) => onChange(stops[event.currentTarget.valueAsNumber])}
          />
          <div class="slider-ends" aria-hidden="true">
            <span>{ends[0]}</span>
            <span>{ends[1]}</span>
          </div>
        </>
      )}
    </Control>
  );
}

/** Round numbers from `low` to `high`, evenly spaced in the logarithm, as text. */
export function logStops(low: number, high: number, perDecade: number): string[] {
  const count = Math.round(perDecade * Math.log10(high / low));
  return Array.from({ length: count + 1 }, (_, i) =>
    String(Number((low * 10 ** (i / perDecade)).toPrecision(2))),
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [Value, string])[];
  onChange(value: NoInfer<Value>): void;
}

/** A few options side by side. */
export function Choice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([each, text]) => (
        <label key={each}>
          <input type="radio" name={name} checked={each === value} onChange={() => onChange(each)} />
          {text}
        </label>
      ))}
    </div>
  );
}

export function Checkbox({
  label,
  checked,
  tabIndex,
  onChange,
}: {
  label: string;
  checked: boolean;
  tabIndex?: number;
  onChange(on: boolean): void;
}) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={checked}
        tabIndex={tabIndex}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{label}</span>
    </label>
  );
}

interface FileButtonProps {
  label: string;
  primary?: boolean;
  multiple?: boolean;
  onFiles(files: File[]): void;
}

export function FileButton({ label, primary, multiple, onFiles }: FileButtonProps) {
  return (
    <label class={primary ? 'button primary' : 'button'}>
      {label}
      <input
        type="file"
        multiple={multiple}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // Cleared, so that the same file can be chosen again after it has been edited.
          currentTarget.value = '';
          if (files.length > 0) onFiles(files);
        }}
      />
    </label>
  );
}
