import { Camera } from 'lucide-react';
import { useState } from 'react';
import type { RenderComparison } from '../../src-shared/audit.ts';
import { capitalised } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useQuery } from '../api/use-query.ts';
import type { BrowseProps } from '../audit/results.ts';
import { ProblemNotice } from '../remedies/ProblemNotice.tsx';
import { UrlLink } from '../tables/cells.tsx';
import { Button } from '../ui/Button.tsx';
import { Loaded } from '../ui/Empty.tsx';
import { count } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';

const MAX_LINKS_SHOWN = 200;

const orNone = (text: string) => text || <span className="muted">None</span>;

function Comparison({ fields, linksAdded, scriptErrors, siteUrl }: RenderComparison & { siteUrl: string }) {
  return (
    <>
      <table className="comparison" aria-label="Raw against rendered">
        <thead>
          <tr>
            <td />
            <th>As served</th>
            <th>As rendered</th>
          </tr>
        </thead>
        <tbody>
          {fields.map(({ name, raw, rendered }) => (
            <tr key={name}>
              <th scope="row">{capitalised(name)}</th>
              <td>{orNone(raw)}</td>
              <td>{raw === rendered ? <span className="muted">The same</span> : <mark>{orNone(rendered)}</mark>}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {scriptErrors.length > 0 && (
        <section>
          <h3>Script errors</h3>
          <code className="wrap error">{scriptErrors.join('\n')}</code>
        </section>
      )}
      {linksAdded.length > 0 && (
        <section>
          <h3>Links that only JavaScript adds ({count(linksAdded.length)})</h3>
          <ul>
            {linksAdded.slice(0, MAX_LINKS_SHOWN).map((url) => (
              <li key={url}>
                <UrlLink url={url} siteUrl={siteUrl} />
              </li>
            ))}
          </ul>
          {linksAdded.length > MAX_LINKS_SHOWN && <p className="muted">The rest are under Outlinks.</p>}
        </section>
      )}
    </>
  );
}

function Screenshot({ id, url }: { id: string; url: string }) {
  const [png, setPng] = useState<string | null>(null);
  const take = useAction(async () => setPng((await call('results.screenshot', { id, url })).pngBase64));
  return (
    <section className="stack">
      <div className="row">
        <p className="muted small grow">Loads the page in Chrome as it is now, which may differ from the audit.</p>
        <Button icon={Camera} busy={take.pending} onClick={take.run}>
          Take a screenshot
        </Button>
      </div>
      {take.problem && <ProblemNotice tone="bad" problem={take.problem} onFix={take.run} />}
      {png && <img className="screenshot" src={`data:image/png;base64,${png}`} alt="The page as Chrome shows it" />}
    </section>
  );
}

export function Rendering({ id, siteUrl, url }: BrowseProps & { url: string }) {
  return (
    <div className="details-body stack">
      <Loaded query={useQuery('results.rendering', { id, url })}>
        {(comparison) =>
          comparison ? (
            <Comparison {...comparison} siteUrl={siteUrl} />
          ) : (
            <Notice tone="plain">This audit did not render this URL, so there is nothing to compare.</Notice>
          )
        }
      </Loaded>
      <Screenshot id={id} url={url} />
    </div>
  );
}
