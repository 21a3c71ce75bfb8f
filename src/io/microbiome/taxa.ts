export type { Level } from '../../composition/taxa.ts';
