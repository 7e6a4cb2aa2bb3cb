import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['tests/screenshots/*.shots.ts'], testTimeout: 1_800_000, hookTimeout: 180_000 },
});
