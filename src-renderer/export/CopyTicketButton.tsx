import { ClipboardCopy } from 'lucide-react';
import { call } from '../api/client.ts';
import { copy } from '../state/clipboard.ts';
import { Button } from '../ui/Button.tsx';

export function CopyTicketButton(input: { id: string; task: string; segment?: string }) {
  return (
    <Button
      icon={ClipboardCopy}
      title="As Markdown, for an issue tracker"
      onClick={async () => copy(await call('exports.ticket', input), 'Ticket')}
    >
      Copy ticket
    </Button>
  );
}
