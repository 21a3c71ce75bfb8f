// Flags and their help, from the definitions of methods.
import type { Estimator } from '../../core/estimator.ts';
import { type Flag, flag, withDefault } from './flags.ts';

/** The parts of a Valibot schema that tell what may be typed for it. */
interface Shape {
  type: string;
  default?: unknown;
  wrapped?: Shape;
  options?: readonly (Shape | string | number)[];
  literal?: unknown;
  pipe?: readonly Shape[];
}

type Method = Pick<Estimator, 'name' | 'options' | 'help'>;

/**
 * A flag for each option that these methods give help for. Where there are several methods, the help says
 * which of them take the flag.
 *
 * @example defineCommand({ options: { ...methodFlags([ica]), seed: shared.seed }, … })
 */
export function methodFlags(methods: readonly Method[]): Record<string, Flag<never>> {
  const keys = new Set(methods.flatMap(({ help = {} }) => Object.keys(help)));
  const entries = [...keys].map((key) => {
    const owners = methods.filter(({ help }) => help?.[key]);
    const namesByHelp = new Map<string, string[]>();
    for (const owner of owners) {
      const help = helpOf(owner, key);
      namesByHelp.set(help, [...(namesByHelp.get(help) ?? []), owner.name]);
    }
    const help = [...namesByHelp]
      .map(([text, names]) => (methods.length > 1 ? `${names.join(', ')}: ${text}` : text))
      .join('; ');
    const forms = new Set(owners.flatMap(({ options }) => formsOf(options[key] as Shape)));
    return [key, flagFor([...forms], help)];
  });
  return Object.fromEntries(entries);
}

function helpOf({ options, help = {} }: Method, key: string): string {
  const shape = options[key] as Shape;
  return typeof shape.default === 'string' || typeof shape.default === 'number'
    ? withDefault(help[key], shape)
    : help[key];
}

const FORMS: Record<string, string> = { boolean: 'SWITCH', array: 'A,B', record: 'A=1,B=2', string: 'TEXT' };

/** The words that a schema takes, and in capitals the other forms. */
function formsOf(shape: Shape | string | number): string[] {
  if (typeof shape !== 'object') return [String(shape)];
  const { type, wrapped, options, literal, pipe } = shape;
  if (wrapped) return formsOf(wrapped);
  if (options) return options.flatMap(formsOf);
  if (literal !== undefined) return [String(literal)];
  if (type === 'number') return [pipe?.some((step) => step.type === 'integer') ? 'N' : 'NUMBER'];
  return [FORMS[type] ?? 'VALUE'];
}

function flagFor(forms: string[], help: string): Flag {
  if (forms.includes('SWITCH')) return flag.switch(help, true);
  if (forms.every((form) => /^[a-z]/.test(form))) return flag.choice(forms, help);
  if (forms.join() === 'TEXT') return flag.text('TEXT', help);
  const typed = forms.join('|');
  return typed.includes(',') ? flag.each(typed, help) : flag.value(typed, help);
}
