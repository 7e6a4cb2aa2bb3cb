import { defineConfig, type RolldownOptions } from 'rolldown';
import license from 'rollup-plugin-license';
import manifest from './package.json' with { type: 'json' };

// Development dependencies are bundled, which halves start-up time. The rest need their own files on disk.
const external = ['electron', ...Object.keys(manifest.dependencies)];

const bundles: RolldownOptions[] = [
  {
    input: {
      sitewalk: 'src-main/cli/main.ts',
      'page-worker': 'src-main/page/worker.ts',
      'check-worker': 'src-main/checks/worker.ts',
      'import-worker': 'src-main/import/worker.ts',
      desktop: 'src-main/desktop/main.ts',
      launch: 'src-main/desktop/launch.ts',
    },
    platform: 'node',
    plugins: [license({ thirdParty: { output: 'dist/main/LICENSES.txt' } })],
    external,
    // CommonJS, because Electron starts workers from inside an asar archive only in that form.
    output: {
      dir: 'dist/main',
      cleanDir: true,
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-part.cjs',
    },
  },
  // Built apart, because a sandboxed preload script cannot require a shared chunk.
  { input: 'src-main/desktop/preload.ts', external, output: { file: 'dist/main/preload.cjs', format: 'cjs' } },
  // These run inside rendered pages.
  ...['agent', 'vitals'].map((name) => ({
    input: `src-main/render/in-page/${name}.ts`,
    plugins: name === 'vitals' ? [license({ thirdParty: { output: 'dist/main/LICENSES-in-page.txt' } })] : [],
    output: { file: `dist/main/in-page-${name}.js`, format: 'iife' as const, minify: true },
  })),
];

// The scripts pass --silent, which hides warnings along with the list of chunks, so a warning fails the build.
const onLog: RolldownOptions['onLog'] = (level, log, handleLog) => handleLog(level === 'warn' ? 'error' : level, log);

export default defineConfig(bundles.map((bundle) => ({ ...bundle, onLog })));
