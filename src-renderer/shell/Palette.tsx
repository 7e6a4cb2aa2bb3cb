import { counted } from '../../src-shared/words.ts';
import './palette.css';
import { Command } from 'cmdk';
import { CornerDownRight, File, Globe, ListChecks, ListTodo, type LucideIcon, Search } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { COMMANDS, type CommandId } from '../../src-shared/commands.ts';
import { affectedBy } from '../../src-shared/outcomes.ts';
import type { TaskRow, UrlRow } from '../../src-shared/tables.ts';
import { useQuery } from '../api/use-query.ts';
import { matchesCheck } from '../audit/results.ts';
import { tabsOf } from '../audit/tabs.ts';
import { go, hrefs, showUrl, useRoute } from '../state/route.ts';
import { openAuditOf, useProjects } from '../state/workspace.ts';
import { shortUrl } from '../ui/format.ts';
import { usePaused } from '../ui/use-paused.ts';
import { availableCommands, runCommand, usePalette } from './commands.ts';

const EACH = 6;

interface Entry {
  key: string;
  label: string;
  icon: LucideIcon;
  hint?: string | null;
  run(): void;
}

function useEntries(typed: string): Record<string, Entry[]> {
  const projects = useProjects();
  const audit = openAuditOf(projects, useRoute())?.audit;
  const sought = typed.trim().toLowerCase();
  const search = usePaused(sought);
  const id = audit && audit.state.kind !== 'running' && search ? audit.id : null;
  const rowsOf = (table: 'urls' | 'tasks') => (id ? { id, view: { table, search }, offset: 0, limit: EACH } : null);
  const [urls, tasks] = [useQuery('results.rows', rowsOf('urls')), useQuery('results.rows', rowsOf('tasks'))];
  const overview = useQuery('results.overview', id ? { id } : null);

  const matching = (entries: Entry[]) =>
    entries.filter(({ label }) => sought.split(/\s+/).every((word) => label.toLowerCase().includes(word)));
  const tabs = audit ? tabsOf(audit).filter(({ isOpen }) => isOpen) : [];
  const commands = Object.entries(availableCommands()).flatMap(([name, run]) =>
    run && name !== 'palette' && !tabs.some(({ tab }) => tab === name) ? (name as CommandId) : [],
  );
  // What was found for earlier text must not be what Enter opens.
  const found = audit && search === sought;
  return {
    'This audit': audit
      ? matching(
          tabs.map(({ tab, label, icon }) => ({ key: tab, label, icon, run: () => go(hrefs.audit(audit.id, tab)) })),
        )
      : [],
    Commands: matching(
      commands.map((key) => ({ key, label: COMMANDS[key].label, icon: CornerDownRight, run: () => runCommand(key) })),
    ),
    Projects: matching(
      projects.map(({ id, name, audits }) => ({
        key: id,
        label: name,
        icon: Globe,
        hint: counted(audits.length, 'audit'),
        run: () => go(hrefs.project(id)),
      })),
    ),
    ...(found && {
      URLs: ((urls.value?.rows ?? []) as UrlRow[]).map(({ url, title }) => ({
        key: url,
        label: shortUrl(url, audit.siteUrl),
        icon: File,
        hint: title,
        run: () => showUrl(url),
      })),
      Tasks: ((tasks.value?.rows ?? []) as TaskRow[]).map(({ id, title, pages }) => ({
        key: id,
        label: title,
        icon: ListTodo,
        hint: counted(pages, 'page'),
        run: () => go(hrefs.audit(audit.id, 'tasks', { task: id })),
      })),
      Checks: (overview.value?.checks ?? [])
        .filter((check) => matchesCheck(check, sought))
        .sort((a, b) => affectedBy(b) - affectedBy(a))
        .slice(0, EACH)
        .map((check) => ({
          key: check.id,
          label: check.title,
          icon: ListChecks,
          hint: affectedBy(check) > 0 ? counted(affectedBy(check), 'URL') : null,
          run: () => go(hrefs.audit(audit.id, 'findings', { check: check.id })),
        })),
    }),
  };
}

function OpenPalette() {
  const dialog = useRef<HTMLDialogElement>(null);
  const [typed, setTyped] = useState('');
  const [picked, setPicked] = useState('');
  const groups = Object.entries(useEntries(typed)).filter(([, entries]) => entries.length > 0);
  const values = groups.flatMap(([name, entries]) => entries.map(({ key }) => `${name} ${key}`));
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector('input')?.focus();
  }, []);

  return (
    <dialog
      ref={dialog}
      className="overlay palette"
      aria-label="Command palette"
      closedby="any"
      onClose={() => usePalette.setState(false, true)}
    >
      <Command
        label="Search or run a command"
        shouldFilter={false}
        loop
        vimBindings={false}
        value={values.includes(picked) ? picked : (values[0] ?? '')}
        onValueChange={setPicked}
      >
        <div className="palette-input row">
          <Search />
          <Command.Input
            className="grow"
            placeholder="Go to a view, URL, task or check, or run a command"
            maxLength={2_000}
            value={typed}
            onValueChange={setTyped}
          />
          <kbd>Esc</kbd>
        </div>
        <Command.List hidden={groups.length === 0}>
          {groups.map(([name, entries]) => (
            <Command.Group key={name} heading={name}>
              {entries.map(({ key, label, icon: Icon, hint, run }) => (
                <Command.Item
                  key={key}
                  className="item"
                  value={`${name} ${key}`}
                  onSelect={() => {
                    dialog.current?.close();
                    run();
                  }}
                >
                  <Icon />
                  <span className="grow clip">{label}</span>
                  {hint && <span className="muted small clip">{hint}</span>}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
        {groups.length === 0 && <p className="muted palette-none">Nothing matches.</p>}
      </Command>
    </dialog>
  );
}

export function Palette() {
  return usePalette() && <OpenPalette />;
}
