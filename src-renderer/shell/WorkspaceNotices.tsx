import './workspace-notices.css';
import { useEffect } from 'react';
import { create } from 'zustand';
import type { WorkspaceNotice } from '../../src-shared/api/notices.ts';
import { call, subscribe, useConnection } from '../api/client.ts';
import { toastError } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

const useNotices = create<{ notices: WorkspaceNotice[] }>(() => ({ notices: [] }));

async function loadNotices(): Promise<void> {
  // A registered server may predate the method.
  useNotices.setState({ notices: await call('notices.list', {}).catch(() => []) });
}
subscribe((event) => event.type === 'notices' && loadNotices());

/** Reports of damaged workspace files. They stay above every screen until they are dismissed. */
export function WorkspaceNotices() {
  const isConnected = useConnection((connection) => connection === 'open');
  const { notices } = useNotices();
  useEffect(() => {
    if (isConnected) void loadNotices();
  }, [isConnected]);

  if (notices.length === 0) return null;
  const dismissAll = () => call('notices.dismiss', { ids: notices.map(({ id }) => id) }).catch(toastError);
  return (
    <div className="workspace-notices">
      <Notice
        tone="warn"
        title="Some workspace files needed repair."
        actions={<Button onClick={dismissAll}>Dismiss</Button>}
      >
        {notices.map(({ id, message }) => (
          <span key={id}>{message}</span>
        ))}
      </Notice>
    </div>
  );
}
