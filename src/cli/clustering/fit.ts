import type { Table } from '../../core/table.ts';
import type { KdiOptions } from '../../scaling/options.ts';

/** @deprecated The analysis `cluster` scales for itself. */
export const kdiOptionsFor = (_: Table): KdiOptions => ({ spread: 'robust', alpha: 2 });
