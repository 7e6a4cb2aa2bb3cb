import { USER_AGENTS } from '../../src-shared/defaults.ts';

export type AgentPreset = keyof typeof USER_AGENTS | 'custom';

export const AGENT_NAMES: Record<AgentPreset, string> = {
  sitewalk: 'Sitewalk',
  'googlebot-mobile': 'Googlebot Smartphone',
  'googlebot-desktop': 'Googlebot Desktop',
  bingbot: 'Bingbot',
  'chrome-mobile': 'Chrome on Android',
  'chrome-desktop': 'Chrome on Windows',
  custom: 'Custom',
};

export const presetOf = (userAgent: string): AgentPreset =>
  (Object.entries(USER_AGENTS).find(([, text]) => text === userAgent)?.[0] as AgentPreset | undefined) ?? 'custom';
