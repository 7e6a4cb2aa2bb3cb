import { create } from 'zustand';

export type Theme = 'system' | 'light' | 'dark';

const STORAGE_KEY = 'theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function apply(theme: Theme) {
  document.documentElement.dataset.theme = theme;
  return { theme, dark: theme === 'system' ? systemIsDark.matches : theme === 'dark' };
}

const stored = localStorage.getItem(STORAGE_KEY);
export const useTheme = create(() => apply(stored === 'light' || stored === 'dark' ? stored : 'system'));

export function setTheme(theme: Theme): void {
  localStorage.setItem(STORAGE_KEY, theme);
  useTheme.setState(apply(theme));
}

systemIsDark.addEventListener('change', () => useTheme.setState(({ theme }) => apply(theme)));
