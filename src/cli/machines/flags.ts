import type { ZeroMethod } from '../../composition/zeros.ts';
import { optionError, parseOptions } from '../../core/options.ts';
import { KERNEL_NAMES, type Kernel, kernelOption } from '../../machines/kernels.ts';
import type { Step } from '../../workflow/steps.ts';
import { flag, type Values } from '../framework/flags.ts';
import type { Geometry } from '../input/samples.ts';

/** The flags that describe a kernel machine's kernel, and the map before it. */
export const machineFlags = {
  kernel: {
    ...flag.choice(KERNEL_NAMES, `one of ${KERNEL_NAMES.join(', ')} (default: rbf)`),
    takes: 'NAME',
  },
  gamma: flag.number("the kernel's rate (default: 1 / the median distance)"),
  kappa: flag.number("the von Mises-Fisher kernel's concentration"),
  degree: flag.number("the polynomial kernel's degree (default: 3)", 'N'),
  constant: flag.number("the polynomial kernel's constant (default: 1)"),
  power: flag.value<number | 'auto'>('NUMBER', 'radial: raise each part to this power first (default: 1)'),
  zeros: flag.choice(['half-minimum', 'multiplicative', 'pseudocount'], 'clr: how zeros are replaced'),
};

type MachineFlags = Values<typeof machineFlags>;

/** The geometry that these flags ask for, if `--geometry` does not say. */
export function impliedGeometry({ kernel, power, zeros }: MachineFlags): Geometry | undefined {
  if (power !== undefined || kernel === 'geodesic' || kernel === 'von-mises-fisher') return 'radial';
  return zeros && 'clr';
}

/** The kernel of the flags. With the radial geometry it includes the map. */
export function kernelOf(flags: MachineFlags, geometry: Geometry): Kernel {
  const { kernel: type = 'rbf', gamma, kappa, degree, constant, power, zeros } = flags;
  if (geometry !== 'radial' && impliedGeometry(flags) === 'radial') {
    throw optionError(
      'geometry',
      `radial for ${power === undefined ? `the ${type} kernel` : 'a power'}`,
      geometry,
    );
  }
  if (geometry !== 'clr' && zeros) throw optionError('geometry', 'clr for option zeros', geometry);
  const given = {
    gamma,
    kappa,
    degree,
    constant,
    power: geometry === 'radial' ? (power ?? 1) : undefined,
  };
  const parameters = Object.entries(given).filter(([, value]) => value !== undefined);
  return parseOptions({ kernel: kernelOption }, { kernel: { type, ...Object.fromEntries(parameters) } })
    .kernel;
}

/** The step that goes before the kernel in this geometry, if any does. */
export function geometrySteps(geometry: Geometry, zeros?: ZeroMethod): Step[] {
  return geometry === 'clr' ? [{ step: 'clr', zeros }] : [];
}
