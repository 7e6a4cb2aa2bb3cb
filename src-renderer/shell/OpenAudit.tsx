import { FolderOpen, LoaderCircle } from 'lucide-react';
import { create } from 'zustand';
import { call } from '../api/client.ts';
import { base64Of, pickFile } from '../api/files.ts';
import { go, hrefs } from '../state/route.ts';
import { toastError } from '../state/toasts.ts';

/** Small enough that neither side is held up by decoding one. */
const PIECE_BYTES = 2_000_000;

const usePercent = create<number | null>(() => null);

async function send(file: File): Promise<void> {
  let id: string | undefined;
  for (let start = 0, last = false; !last; start += PIECE_BYTES) {
    usePercent.setState(Math.floor((100 * start) / (file.size || 1)), true);
    last = start + PIECE_BYTES >= file.size;
    ({ id } = await call('audits.import', {
      id,
      base64: await base64Of(file.slice(start, start + PIECE_BYTES)),
      last,
    }));
    if (last) go(hrefs.audit(id));
  }
}

/** Copies an audit from the command line, or from a colleague, into the workspace. */
export function openAuditFile(): void {
  if (usePercent.getState() !== null) return;
  pickFile('.sitewalk', (file) =>
    send(file)
      .catch(toastError)
      .finally(() => usePercent.setState(null, true)),
  );
}

export function OpenAudit() {
  const percent = usePercent();
  return (
    <button type="button" className="item" disabled={percent !== null} onClick={openAuditFile}>
      {percent === null ? <FolderOpen /> : <LoaderCircle className="spin" />}
      {percent === null ? 'Open an audit file' : `Opening… ${percent}%`}
    </button>
  );
}
