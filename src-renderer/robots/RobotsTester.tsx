import './robots.css';
import { useDeferredValue, useId } from 'react';
import { UserError } from '../../src-shared/user-error.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useFormDraft } from '../state/form-drafts.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { Field } from '../ui/fields.tsx';
import { Notice } from '../ui/Notice.tsx';
import { UrlListField } from '../ui/UrlListField.tsx';
import { Editor } from './Editor.tsx';
import { Verdicts } from './Verdicts.tsx';

const AGENTS = ['Googlebot', 'Bingbot', 'Sitewalk', 'OAI-SearchBot', 'GPTBot', 'ClaudeBot', 'PerplexityBot'];

interface Props {
  site: string;
  text: string;
  /** Says where `text` came from. */
  origin?: string;
}

export function RobotsTester(initial: Props) {
  const draftKey = `robots-tester/${initial.site}/${initial.text}`;
  const [address, setAddress] = useFormDraft(`${draftKey}/address`, initial.site);
  const [{ text, origin }, setRules] = useFormDraft(`${draftKey}/rules`, {
    text: initial.text,
    origin: initial.origin,
  });
  const [agent, setAgent] = useFormDraft(`${draftKey}/agent`, 'Googlebot');
  const [urls, setUrls] = useFormDraft(`${draftKey}/urls`, [initial.site || '/']);
  const agentList = useId();
  const fetchRules = useAction(async () => {
    const { text, verdicts } = await call('robots.test', { source: { address }, urls: ['/'], agent: 'Googlebot' });
    // An unreadable file forbids everything; shown as an empty one, it would seem to allow everything.
    if (!text && verdicts[0]?.allowed === false) {
      throw new UserError(`${verdicts[0].rule}. Until it can be, crawlers treat the whole site as blocked.`);
    }
    setRules({ text, origin: text ? `Fetched from ${address}` : `${address} has no rules, so all is allowed` });
  });

  return (
    <div className="page robots">
      <Card title="Rules" aside={<span className="clip">{origin}</span>}>
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            void fetchRules.run();
          }}
        >
          <input
            className="grow"
            aria-label="Site to fetch robots.txt from"
            placeholder="example.com"
            required
            spellCheck={false}
            value={address}
            onChange={(event) => setAddress(event.target.value)}
          />
          <Button type="submit" busy={fetchRules.pending}>
            Fetch robots.txt
          </Button>
        </form>
        {fetchRules.problem && <Notice tone="bad">{fetchRules.problem.message}</Notice>}
        <Editor text={text} onChange={(text) => setRules({ text, origin: 'Edited here; the site is not changed' })} />
      </Card>
      <Card title="Test">
        <Field label="Crawler" hint="Choose one, or type any name.">
          {(control) => (
            <input {...control} list={agentList} value={agent} onChange={(event) => setAgent(event.target.value)} />
          )}
        </Field>
        <datalist id={agentList}>
          {AGENTS.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <UrlListField allowsPaths label="URLs or paths" hint="One a line." rows={5} value={urls} onChange={setUrls} />
        <Verdicts text={useDeferredValue(text)} urls={urls} agent={agent.trim()} />
      </Card>
    </div>
  );
}
