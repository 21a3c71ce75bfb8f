import { FILE_ROLES, type FileRole } from '../../call.ts';
import type { Shared } from '../views/view.ts';
import { FileButton, Select } from './controls.tsx';

export const ROLE_LABELS: Record<FileRole, string> = {
  table: 'table',
  metadata: 'metadata',
  taxonomy: 'taxonomy',
  rows: 'new rows',
};

/** A button for each of some roles, to add or replace its file. */
export function AddFiles({ roles, files, onAdd }: Pick<Shared, 'files' | 'onAdd'> & { roles: FileRole[] }) {
  return (
    <div class="buttons wide">
      {roles.map((role) => (
        <span key={role} data-flag={role}>
          <FileButton
            label={`${files[role] ? 'Replace' : 'Add'} ${ROLE_LABELS[role]}`}
            onFiles={([file]) => onAdd(file, role)}
          />
        </span>
      ))}
    </div>
  );
}

/** Each open file with its role. Two files exchange roles, so that there is always a table. */
export function FileRoleControls({ opened, files, onRole }: Shared) {
  if (opened.length < 2) return null;
  return (
    <>
      {opened.map((name) => {
        const role = FILE_ROLES.find((each) => files[each] === name);
        const offered = FILE_ROLES.filter((each) => role !== 'table' || files[each]);
        return (
          <Select
            key={name}
            label={name}
            value={role}
            options={offered.map((each) => [each, ROLE_LABELS[each]] as const)}
            none={role === 'table' ? undefined : 'not used'}
            onChange={(chosen) => onRole(name, chosen as FileRole | undefined)}
          />
        );
      })}
    </>
  );
}
