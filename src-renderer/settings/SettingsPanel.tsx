import { AppWindow, Construction, Gauge, Hourglass, KeyRound, Route, ScanSearch, TextSearch } from 'lucide-react';
import { type Ref, useState } from 'react';
import { currentPlan, DRAFT_SCOPE, resetDraft } from '../start/draft.ts';
import { Button } from '../ui/Button.tsx';
import { NumberScope } from '../ui/NumberField.tsx';
import { AccessGroup } from './AccessGroup.tsx';
import { LimitsGroup, ScopeGroup, SpeedGroup, StagingGroup } from './crawl-groups.tsx';
import { ExtractionGroup } from './ExtractionGroup.tsx';
import { GroupedForm } from './GroupedForm.tsx';
import { RenderingGroup } from './RenderingGroup.tsx';
import { SourceGroup } from './SourceGroup.tsx';

const GROUPS = [
  { name: 'Source', icon: Route, Fields: SourceGroup },
  { name: 'Scope', icon: ScanSearch, Fields: ScopeGroup },
  { name: 'Speed', icon: Gauge, Fields: SpeedGroup },
  { name: 'Limits', icon: Hourglass, Fields: LimitsGroup },
  { name: 'JavaScript', icon: AppWindow, Fields: RenderingGroup },
  { name: 'Access', icon: KeyRound, Fields: AccessGroup },
  { name: 'Staging site', icon: Construction, Fields: StagingGroup },
  { name: 'Extraction', icon: TextSearch, Fields: ExtractionGroup },
] as const;

/** A form, so that the start button can ask whether every field is valid. */
export function SettingsPanel({ ref }: { ref: Ref<HTMLFormElement> }) {
  const [group, setGroup] = useState<(typeof GROUPS)[number]>(GROUPS[0]);
  const [resets, setResets] = useState(0);

  function reset(): void {
    resetDraft({ address: currentPlan().settings.address }, true);
    setResets(resets + 1);
  }

  return (
    <GroupedForm
      ref={ref}
      label="Settings"
      groups={GROUPS}
      current={group}
      onChoose={(chosen) => setGroup(chosen)}
      aside={
        <Button kind="quiet" onClick={reset}>
          Reset to defaults
        </Button>
      }
    >
      <NumberScope value={DRAFT_SCOPE}>
        <group.Fields key={resets} />
      </NumberScope>
    </GroupedForm>
  );
}
