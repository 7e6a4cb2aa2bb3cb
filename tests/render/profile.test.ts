import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';

vi.mock('node:child_process', { spy: true });

test('on Windows a Chrome profile starts no process, which would open a console window, and is still removed', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const { createProfile } = await import('../../src-main/render/profile.ts');
  const profile = await createProfile();
  expect(existsSync(profile.folder)).toBe(true);
  await profile.dispose();
  expect(spawn).not.toHaveBeenCalled();
  expect(existsSync(profile.folder)).toBe(false);
});
