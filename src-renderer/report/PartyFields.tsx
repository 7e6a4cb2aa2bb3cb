import { ImagePlus, X } from 'lucide-react';
import { MAX_LOGO_BYTES, MAX_NAME, type Party } from '../../src-shared/report.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { call } from '../api/client.ts';
import { base64Of, pickFile } from '../api/files.ts';
import { toastError } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';

interface Props {
  title: string;
  hint: string;
  /** Names the controls: "Your" or "Client’s". */
  whose: string;
  party: Party;
  /** What the report uses while no colour is chosen. */
  usualColour: string;
  onChange(change: Partial<Party>): void;
}

export function PartyFields({ title, hint, whose, party, usualColour, onChange }: Props) {
  async function takeLogo(file: File): Promise<void> {
    if (file.size > MAX_LOGO_BYTES)
      throw new UserError(`${file.name} is over the limit of ${MAX_LOGO_BYTES / 1e6} MB.`);
    const base64 = await base64Of(file);
    await call('exports.checkLogo', { base64 });
    onChange({ logo: base64 });
  }

  return (
    <fieldset aria-label={title}>
      <h2>
        {title} <span className="muted small">{hint}</span>
      </h2>
      <div className="row">
        <input
          className="grow"
          aria-label={`${whose} name`}
          placeholder={`${whose} name`}
          maxLength={MAX_NAME}
          value={party.name}
          onChange={({ target }) => onChange({ name: target.value })}
        />
        <input
          type="color"
          aria-label={`${whose} colour`}
          title={`${whose} colour`}
          value={party.colour ?? usualColour}
          onChange={({ target }) => onChange({ colour: target.value })}
        />
        {party.logo ? (
          <Button icon={X} label={`Remove ${whose.toLowerCase()} logo`} onClick={() => onChange({ logo: null })}>
            Logo
          </Button>
        ) : (
          <Button
            icon={ImagePlus}
            label={`Add ${whose.toLowerCase()} logo`}
            onClick={() => pickFile('.png,.jpg,.jpeg,.gif,.webp,.svg', (file) => takeLogo(file).catch(toastError))}
          >
            Logo
          </Button>
        )}
      </div>
    </fieldset>
  );
}
