import { useState } from 'react';
import { useQuery } from '../api/use-query.ts';
import { ProblemNotice } from '../remedies/ProblemNotice.tsx';
import { useWorkspace } from '../state/workspace.ts';
import { LinesField, SelectField, TextField, Toggle } from '../ui/fields.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { useDraftFields } from './bind.ts';

const CRAWLER_HINTS = {
  html: 'Reads pages as they are served. The quickest, and right for most sites.',
  auto: 'Renders samples of each template, and uses Chrome only where it matters.',
  chrome: 'Renders every page, as Googlebot does.',
};

const NO_CHROME = {
  message: 'No Chrome, Edge or Chromium was found on this computer.',
  remedy: { kind: 'get-chrome' },
} as const;

function MissingChrome() {
  const found = useQuery('chrome.find', {}).value?.found ?? true;
  const [downloaded, setDownloaded] = useState(false);
  if (found || downloaded) return null;
  return (
    <div>
      <ProblemNotice tone="warn" problem={NO_CHROME} onFix={() => setDownloaded(true)} />
    </div>
  );
}

export function RenderingGroup() {
  const { settings, access, setting, secret } = useDraftFields();
  const local = useWorkspace(({ app }) => app?.local);
  const disabled = settings.crawler === 'html';
  return (
    <>
      <SelectField
        {...setting('crawler')}
        label="Crawler"
        hint={CRAWLER_HINTS[settings.crawler]}
        slow={settings.crawler === 'chrome'}
        options={{ html: 'HTML only', auto: 'Chrome where needed', chrome: 'Chrome for every page' }}
      />
      {!disabled && !access.chromePath && access.chromeEndpoints.length === 0 && <MissingChrome />}
      <NumberField
        {...setting('renderTimeoutSeconds')}
        disabled={disabled}
        label="Render timeout"
        hint="The longest wait for content. A page that has settled does not wait it out."
        min={0.1}
        max={120}
        unit="seconds"
      />
      <SelectField
        {...setting('viewport')}
        disabled={disabled}
        label="Viewport"
        hint="Google indexes the mobile view."
        options={{ mobile: 'Mobile', desktop: 'Desktop' }}
      />
      <Toggle
        {...setting('blockTrackers')}
        disabled={disabled}
        label="Block analytics and adverts"
        hint="Keeps the audit out of the site’s statistics. Tag managers still load."
      />
      <Toggle
        {...setting('accessibility')}
        disabled={disabled}
        slow
        label="Accessibility"
        hint="Runs axe-core on rendered pages."
      />
      <Toggle
        {...setting('vitals')}
        disabled={disabled}
        slow
        label="Web Vitals"
        hint="Lab figures from a cold load of a few pages of each template."
      />
      {local && (
        <TextField
          {...secret('chromePath')}
          disabled={disabled}
          wide
          label="Chrome program"
          hint="Its full path. Leave empty to use the Chrome, Edge or Chromium that is installed."
        />
      )}
      <LinesField
        {...secret('chromeEndpoints')}
        disabled={disabled}
        label="Remote browsers"
        hint="One DevTools address a line, to render on browsers that run elsewhere."
        placeholder="wss://browsers.example.com/devtools"
      />
    </>
  );
}
