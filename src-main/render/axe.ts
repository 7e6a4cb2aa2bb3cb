import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

let source: Promise<string> | undefined;

export function axeSource(): Promise<string> {
  source ??= readFile(createRequire(String(import.meta.url)).resolve('axe-core/axe.min.js'), 'utf8');
  return source;
}

/** Evaluates to the page's AccessibilityViolations. Frames are not loaded, and preloading would fetch style sheets again. */
export const axeCall = `axe.run(document, { resultTypes: ['violations'], iframes: false, preload: false }).then(({ violations }) =>
  violations.map(({ id, impact, help, description, nodes }) =>
    ({ rule: id, impact, help, description, elements: nodes.slice(0, 20).map(({ html }) => html.replace(/\\s+/g, ' ').slice(0, 200)) })))`;
