import './rules.css';
import { Flag, Layers, ListChecks, Ruler, WholeWord } from 'lucide-react';
import { useRef, useState } from 'react';
import { create } from 'zustand';
import type { Project } from '../../src-shared/projects.ts';
import type { Rules } from '../../src-shared/rules.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useQuery } from '../api/use-query.ts';
import { GroupedForm } from '../settings/GroupedForm.tsx';
import { setParams, useRoute } from '../state/route.ts';
import { toast } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { Loaded } from '../ui/Empty.tsx';
import { Notice } from '../ui/Notice.tsx';
import { assertValidNumbers, discardInvalidNumbers, NumberScope } from '../ui/NumberField.tsx';
import { CategoriesGroup, SegmentsGroup, SeveritiesGroup, ThresholdsGroup, WordListsGroup } from './rule-groups.tsx';

const GROUPS = [
  { name: 'Categories', icon: ListChecks, Fields: CategoriesGroup },
  { name: 'Severities', icon: Flag, Fields: SeveritiesGroup },
  { name: 'Thresholds', icon: Ruler, Fields: ThresholdsGroup },
  { name: 'Word lists', icon: WholeWord, Fields: WordListsGroup },
  { name: 'Segments', icon: Layers, Fields: SegmentsGroup },
] as const;

/** By project. Only the changed parts, so that they outlast a look at the findings and undo nothing accepted there. */
const useUnsaved = create<Record<string, Partial<Rules> | undefined>>(() => ({}));

export function RulesEditor({ project: { id, rules: saved } }: { project: Project }) {
  const form = useRef<HTMLFormElement>(null);
  const asked = useRoute((route) => route.params.group);
  const group = GROUPS.find(({ name }) => name === asked) ?? GROUPS[0];
  const checks = useQuery('app.checks', {});
  const unsaved = useUnsaved((byProject) => byProject[id]);
  const [discards, setDiscards] = useState(0);
  const numberScope = `rules ${id}`;
  const rules = { ...saved, ...unsaved };
  const isChanged = JSON.stringify(rules) !== JSON.stringify(saved);
  const change = (part: Partial<Rules>) => useUnsaved.setState({ [id]: { ...unsaved, ...part } });

  const save = useAction(async () => {
    if (!form.current?.reportValidity()) return;
    assertValidNumbers(numberScope);
    await call('projects.setRules', { id, rules });
    useUnsaved.setState({ [id]: undefined });
    toast('good', 'Rules saved');
  });

  function discard(): void {
    useUnsaved.setState({ [id]: undefined });
    discardInvalidNumbers(numberScope);
    setDiscards(discards + 1);
  }

  return (
    <div className="rules stack">
      <GroupedForm
        ref={form}
        label="Rules"
        groups={GROUPS}
        current={group}
        onChoose={({ name }) => setParams({ group: name })}
      >
        <Loaded query={checks}>
          {(catalogue) => (
            <NumberScope value={numberScope}>
              <group.Fields key={discards} rules={rules} checks={catalogue} onChange={change} />
            </NumberScope>
          )}
        </Loaded>
      </GroupedForm>
      {save.problem && isChanged && (
        <Notice tone="bad" title="Not saved.">
          {save.problem.message}
        </Notice>
      )}
      <div className="row">
        <Button kind={isChanged ? 'primary' : 'plain'} busy={save.pending} onClick={save.run}>
          Save rules
        </Button>
        {isChanged && <Button onClick={discard}>Discard changes</Button>}
        <p className="muted">They hold for every audit of this project, past and future. No new crawl is needed.</p>
      </div>
    </div>
  );
}
