import * as v from 'valibot';
import { KernelkitError } from '../core/errors.ts';
import { described, nonNegative, optionError, parseOptions, positive, whole } from '../core/options.ts';

export const KERNEL_NAMES = [
  'rbf',
  'laplacian',
  'exponential',
  'polynomial',
  'linear',
  'precomputed',
  'von-mises-fisher',
  'geodesic',
] as const;

export type KernelName = (typeof KERNEL_NAMES)[number];

/** A positive-definite kernel, as plain data. A model's `kernel` shows the values that were chosen. */
export interface Kernel {
  readonly type: KernelName;
  readonly gamma?: number;
  readonly kappa?: number;
  readonly degree?: number;
  readonly constant?: number;
  /** Set by {@link onSphere}: rows go through the radial map with this power first. */
  readonly power?: number | 'auto';
}

/** The option that every kernel machine has. */
export interface KernelOptions {
  /** A kernel, or its name. Default `rbf()`. */
  kernel?: Kernel | KernelName;
}

/** A number, or `'auto'` to choose one by cross-validation. */
export const positiveOrAuto = v.union([positive, v.literal('auto')]);

const gamma = v.optional(positive);

/** The options of each kernel. */
export const PARAMETERS = {
  rbf: { gamma },
  laplacian: { gamma },
  exponential: { gamma },
  polynomial: { gamma, degree: v.optional(whole(1, 20), 3), constant: v.optional(nonNegative, 1) },
  linear: {},
  precomputed: {},
  'von-mises-fisher': { kappa: gamma },
  geodesic: { gamma },
};

function create(type: KernelName, options?: object): Kernel {
  const stranger = Object.keys(options ?? {}).find((name) => !Object.hasOwn(PARAMETERS[type], name));
  if (stranger !== undefined && typeof options === 'object') {
    throw new KernelkitError('invalid-option', `The ${type} kernel has no option ${stranger}.`);
  }
  const given = Object.entries(parseOptions(PARAMETERS[type], options));
  return Object.freeze({ type, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) });
}

/** exp(−γ‖x − y‖²). By default γ is 1 over the median squared distance between unlike rows. */
export function rbf(options?: { gamma?: number }): Kernel {
  return create('rbf', options);
}

/** exp(−γ Σ|xⱼ − yⱼ|). By default γ is 1 over the median of that distance between unlike rows. */
export function laplacian(options?: { gamma?: number }): Kernel {
  return create('laplacian', options);
}

/** exp(−γ‖x − y‖). By default γ is 1 over the median distance between unlike rows. */
export function exponential(options?: { gamma?: number }): Kernel {
  return create('exponential', options);
}

/** (γ x·y + constant)^degree. By default γ is 1 over the rows' median ‖x‖², `constant` 1 and `degree` 3. */
export function polynomial(options?: { gamma?: number; degree?: number; constant?: number }): Kernel {
  return create('polynomial', options);
}

/** x·y. */
export function linear(): Kernel {
  return create('linear');
}

/** The data are kernel values already: a column for each training row. */
export function precomputed(): Kernel {
  return create('precomputed');
}

/** exp(κ(x·y − 1)), for {@link onSphere}. It is `rbf` with γ = κ / 2, and has the same default. */
export function vonMisesFisher(options?: { kappa?: number }): Kernel {
  return create('von-mises-fisher', options);
}

/** exp(−γ × arc length), for {@link onSphere}. By default γ is 1 over the median arc between unlike rows. */
export function geodesic(options?: { gamma?: number }): Kernel {
  return create('geodesic', options);
}

/**
 * A kernel for compositions: each row goes through `radial` with this `power`, by default 1, and then to
 * `kernel`. With `'auto'`, a supervised model chooses the power by cross-validation.
 *
 * @example fitSvm(counts, diagnosis, { kernel: onSphere(rbf(), { power: 'auto' }) })
 */
export function onSphere(kernel: Kernel | KernelName = 'rbf', options?: { power?: number | 'auto' }): Kernel {
  const { power } = parseOptions({ power: v.optional(positiveOrAuto, 1) }, options);
  const inner = parseKernel(kernel);
  if (inner.type === 'precomputed') throw optionError('kernel', 'one that is computed from rows', inner.type);
  return Object.freeze({ ...inner, power });
}

/** What multiplies the distance or the product, in a kernel whose defaults are filled in. */
export function rateOf({ gamma = 1, kappa }: Kernel): number {
  return kappa ? kappa / 2 : gamma;
}

function parseKernel(given: Kernel | KernelName): Kernel {
  const { type, power, ...parameters } = typeof given === 'string' ? ({ type: given } as Kernel) : given;
  if (!KERNEL_NAMES.includes(type)) throw optionError('kernel', `one of ${KERNEL_NAMES.join(', ')}`, type);
  const kernel = create(type, parameters);
  return power === undefined ? kernel : onSphere(kernel, { power });
}

/** The schema of a `kernel` option. */
export const kernelOption = v.optional(
  described(
    v.pipe(
      v.custom<Kernel | KernelName>((given) => typeof given === 'string' || 'type' in Object(given)),
      v.transform((given) => {
        const kernel = parseKernel(given);
        if (kernel.power || (kernel.type !== 'geodesic' && kernel.type !== 'von-mises-fisher')) return kernel;
        throw optionError('kernel', 'wrapped in onSphere, since it is defined on the sphere', kernel.type);
      }),
    ),
    'a kernel such as rbf({ gamma: 1 }), or its name',
  ),
  'rbf',
);
