import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src-renderer',
  plugins: [react()],
  logLevel: 'warn',
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    license: { fileName: 'LICENSES.md' },
    // It is loaded from disk or a nearby server.
    chunkSizeWarningLimit: 1_000,
    // The first versions with both light-dark(), on which the themes rest, and URL.parse().
    target: ['chrome126', 'firefox126', 'safari18'],
    // The content security policy allows no font from a data: URL.
    assetsInlineLimit: 0,
  },
});
