import { changeSettings } from '../start/draft.ts';
import { Field, LinesField, TextField, Toggle } from '../ui/fields.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { useDraftFields } from './bind.ts';
import { PacingFields } from './PacingFields.tsx';

export function ScopeGroup() {
  const { setting } = useDraftFields();
  return (
    <>
      <Toggle
        {...setting('checkExternal')}
        label="Check external links"
        hint="When off, nothing is requested from any other host."
      />
      <Toggle {...setting('checkResources')} label="Check resources" hint="Images, scripts and style sheets." />
      <Toggle
        {...setting('obeyRobots')}
        label="Obey robots.txt"
        hint="Switch off only with the site owner’s permission."
      />
      <Toggle {...setting('followNofollow')} label="Follow nofollow links" hint="Search engines usually do not." />
      <Toggle
        {...setting('subdomains')}
        label="Include subdomains"
        hint="Counts shop.example.com as part of example.com."
      />
      <TextField
        {...setting('section')}
        label="Only this section"
        hint="Leave empty for the whole site."
        placeholder="/blog"
      />
      <LinesField
        {...setting('exclude')}
        label="Exclude URLs"
        hint="One regular expression a line, sought anywhere in the URL."
        placeholder="/search\?"
      />
      <LinesField
        {...setting('include')}
        label="Include only URLs"
        hint="One regular expression a line. A URL must match at least one."
        placeholder="^/products/"
      />
      <LinesField
        {...setting('ignoreParameters')}
        label="Ignore parameters"
        hint="One name a line; they are dropped from the site’s URLs."
        placeholder="utm_*"
      />
      <LinesField
        {...setting('hosts')}
        label="Further internal hosts"
        hint="One a line; they are crawled as part of the site."
        placeholder="cdn.example.net"
      />
    </>
  );
}

export function SpeedGroup() {
  const { settings, setting } = useDraftFields();
  return (
    <>
      <PacingFields pacing={settings} onChange={changeSettings} />
      <NumberField
        {...setting('ttfbLimitSeconds')}
        label="Response timeout"
        hint="A URL with no first byte by then is reported as a timeout."
        min={0.1}
        max={600}
        unit="seconds"
      />
    </>
  );
}

export function LimitsGroup() {
  const { settings, setting } = useDraftFields();
  const seconds = settings.timeBudgetSeconds;
  return (
    <>
      <NumberField
        {...setting('maxPages')}
        label="Page limit"
        hint="The pages nearest the start page are kept."
        min={1}
        whole
        unit="pages"
        none="No limit"
      />
      <NumberField
        {...setting('maxDepth')}
        label="Depth limit"
        hint="Clicks from the start page."
        min={0}
        whole
        unit="clicks"
        none="No limit"
      />
      <NumberField
        value={seconds && Number((seconds / 60).toPrecision(12))}
        onChange={(minutes: number | null) => changeSettings({ timeBudgetSeconds: minutes && minutes * 60 })}
        label="Time limit"
        hint="What was crawled by then is audited, and the crawl can be resumed."
        min={0.1}
        unit="minutes"
        none="No limit"
      />
    </>
  );
}

export function StagingGroup() {
  const { settings, setting } = useDraftFields();
  const disabled = !settings.asLive;
  return (
    <>
      <Toggle
        {...setting('asLive')}
        label="Audit as if it were live"
        hint="Sets aside a site-wide noindex or Disallow: /."
      />
      <TextField
        {...setting('liveHost')}
        disabled={disabled}
        label="Production host"
        hint="If empty, the start page’s canonical names it."
        placeholder="www.example.com"
      />
      <Field
        label="robots.txt of the live site"
        hint="Optional. Pages are then judged by these rules."
        disabled={disabled}
        wide
      >
        {(control) => (
          <textarea
            {...control}
            rows={6}
            spellCheck={false}
            value={settings.liveRobots}
            onChange={({ target }) => changeSettings({ liveRobots: target.value })}
          />
        )}
      </Field>
    </>
  );
}
