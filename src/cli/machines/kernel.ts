import { DEFAULT_KERNEL } from '../../analysis/sample-space.ts';
import { KERNEL_NAMES, type Kernel, polynomial } from '../../machines/kernels.ts';
import { flag, type Values } from '../framework/flags.ts';
import { brief } from '../framework/messages.ts';

/** The flags that together are the option `kernel`. */
export const kernelFlags = {
  kernel: flag.name(KERNEL_NAMES, DEFAULT_KERNEL),
  gamma: flag.number("the kernel's rate (default: 1 / the median distance)"),
  kappa: flag.number("the von Mises-Fisher kernel's concentration"),
  degree: flag.number(`the polynomial kernel's degree (default: ${polynomial().degree})`, 'N'),
  constant: flag.number(`the polynomial kernel's constant (default: ${polynomial().constant})`),
};

/** The kernel that the flags describe, if any is given. */
export function kernelOf({ kernel, gamma, kappa, degree, constant }: Values<typeof kernelFlags>) {
  const given = Object.entries({ gamma, kappa, degree, constant }).filter(([, value]) => value !== undefined);
  return given.length > 0
    ? ({ type: kernel ?? DEFAULT_KERNEL, ...Object.fromEntries(given) } as Kernel)
    : kernel;
}

/** A fitted kernel in words: `rbf kernel (gamma 0.84) on the sphere, power 0.5`. */
export function describeKernel({ type, power, ...parameters }: Kernel): string {
  const values = Object.entries(parameters).map(([name, value]) => `${name} ${brief(value)}`);
  const listed = values.length > 0 ? ` (${values.join(', ')})` : '';
  return `${type} kernel${listed}${power ? ` on the sphere, power ${power}` : ''}`;
}
