import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    globalSetup: 'tests/support/browser-setup.ts',
    include: ['tests/**/*.test.{ts,tsx}'],
    // Many tests wait on a pause or a timeout, so even two cores have room for two files.
    maxWorkers: Math.max(2, availableParallelism() >> 1),
    testTimeout: 150_000,
    hookTimeout: 180_000,
  },
});
