import './settings.css';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode, Ref } from 'react';

interface Props<Group> {
  ref: Ref<HTMLFormElement>;
  label: string;
  groups: readonly Group[];
  current: Group;
  onChoose(group: Group): void;
  /** Shown under the list of groups. */
  aside?: ReactNode;
  /** The fields of the current group. */
  children: ReactNode;
}

/** A form that shows one group of its fields at a time. */
export function GroupedForm<Group extends { name: string; icon: LucideIcon }>(props: Props<Group>) {
  const { ref, label, groups, current, onChoose, aside, children } = props;
  return (
    <form ref={ref} className="panel settings" aria-label={label} onSubmit={(event) => event.preventDefault()}>
      <div className="settings-groups">
        {groups.map((group) => (
          <button
            key={group.name}
            type="button"
            className="item"
            aria-current={group === current}
            // Leaving would drop a value that is still invalid, without a word.
            onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && onChoose(group)}
          >
            <group.icon /> {group.name}
          </button>
        ))}
        {aside}
      </div>
      <div key={current.name} className="settings-fields">
        {children}
      </div>
    </form>
  );
}
