import { counted } from '../../src-shared/words.ts';
import './start.css';
import { ArrowRight, ChevronDown, ChevronUp, Store } from 'lucide-react';
import { useRef, useState } from 'react';
import type { AppState } from '../../src-shared/contract.ts';
import { selectCredentials } from '../../src-shared/credentials.ts';
import { applyFix, type Fix, newestFirst } from '../../src-shared/projects.ts';
import { call, newTicket } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { AuditList } from '../project/AuditList.tsx';
import { ProblemNotice } from '../remedies/ProblemNotice.tsx';
import { Presets } from '../settings/Presets.tsx';
import { SettingsChips } from '../settings/SettingsChips.tsx';
import { SettingsPanel } from '../settings/SettingsPanel.tsx';
import { go, hrefs } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { assertValidNumbers } from '../ui/NumberField.tsx';
import { AccessNotices } from './AccessNotices.tsx';
import {
  bindDraftCredentials,
  changeSettings,
  currentPlan,
  DRAFT_SCOPE,
  getStartHost,
  resetDraft,
  selectSourceAudit,
  useDraft,
  usePlan,
} from './draft.ts';

const RECENT_AUDITS = 6;

function useStart() {
  /** Null once the user has cancelled, which is then no error. */
  const ticket = useRef<string | null>(null);
  const [attemptedHost, setAttemptedHost] = useState('');
  const start = useAction(async (fix: Fix) => {
    useDraft.setState(applyFix(currentPlan(), fix));
    bindDraftCredentials();
    const { settings, access } = currentPlan();
    const host = getStartHost(settings);
    setAttemptedHost(host);
    assertValidNumbers(DRAFT_SCOPE);
    ticket.current = newTicket();
    const [list, expected] = settings.source === 'list' ? [settings.list, settings.expected] : [[], []];
    try {
      const { id } = await call('audits.start', {
        settings: { ...settings, list, expected },
        access: selectCredentials(access, host),
        accessFrom: selectSourceAudit(useDraft.getState())?.id,
        ticket: ticket.current,
      });
      resetDraft();
      go(hrefs.audit(id));
    } catch (error) {
      if (ticket.current !== null) throw error;
    }
  });

  async function cancel(): Promise<void> {
    const cancelled = ticket.current;
    ticket.current = null;
    if (cancelled) await call('audits.cancelStart', { ticket: cancelled });
  }
  // A remedy, such as entering credentials, is for the host that the problem came from.
  const isSameHost = getStartHost(usePlan().settings) === attemptedHost;
  return { ...start, problem: isSameHost ? start.problem : null, cancel };
}

function SampleOffer() {
  return (
    <div className="panel sample row">
      <Store />
      <div className="grow">
        <h2>No site at hand?</h2>
        <p className="muted">Sitewalk comes with a small shop that has faults to find. It needs no internet.</p>
      </div>
      <Button onClick={async () => go(hrefs.audit((await call('audits.demo', {})).id))}>Audit the sample site</Button>
    </div>
  );
}

export function StartScreen({ app }: { app: AppState }) {
  const { settings, access } = usePlan();
  const settingsOpen = useDraft((draft) => draft.settingsOpen);
  const settingsForm = useRef<HTMLFormElement>(null);
  const start = useStart();
  const fromList = settings.source === 'list';
  const recent = app.projects
    .flatMap((project) => project.audits.map((audit) => ({ audit, name: project.name })))
    .sort((a, b) => newestFirst(a.audit, b.audit))
    .slice(0, RECENT_AUDITS);

  return (
    <div className="page">
      <div className={`start stack${settingsOpen ? ' with-settings' : ''}`}>
        <h1>Which site shall we audit?</h1>
        <form
          className="address row"
          onSubmit={(event) => {
            event.preventDefault();
            if (settingsForm.current?.reportValidity() ?? true) void start.run({});
          }}
        >
          <input
            // biome-ignore lint/a11y/noAutofocus: this field is the whole purpose of the screen.
            autoFocus
            className="grow"
            aria-label="Site address"
            placeholder="example.com"
            inputMode="url"
            spellCheck={false}
            autoComplete="off"
            disabled={fromList}
            value={fromList ? `A list of ${counted(settings.list.length, 'URL')}` : settings.address}
            onChange={(event) => changeSettings({ address: event.target.value })}
            onBlur={bindDraftCredentials}
          />
          {start.pending && <Button onClick={start.cancel}>Cancel</Button>}
          <Button type="submit" kind="primary" busy={start.pending}>
            {start.pending ? 'Reaching the site' : 'Start audit'}
            {!start.pending && <ArrowRight />}
          </Button>
        </form>
        {start.problem && <ProblemNotice tone="bad" problem={start.problem} onFix={start.run} />}
        <AccessNotices />
        <div className="row">
          <Presets />
          <Button
            kind="quiet"
            icon={settingsOpen ? ChevronUp : ChevronDown}
            aria-expanded={settingsOpen}
            onClick={() => useDraft.setState({ settingsOpen: !settingsOpen })}
          >
            Settings
          </Button>
        </div>
        <SettingsChips settings={settings} access={selectCredentials(access, getStartHost(settings))} />
        {settingsOpen ? (
          <SettingsPanel ref={settingsForm} />
        ) : (
          <div className="start-more stack">
            {recent.length > 0 && (
              <>
                <h2>Recent audits</h2>
                <AuditList entries={recent} />
              </>
            )}
            <SampleOffer />
          </div>
        )}
      </div>
    </div>
  );
}
