import { createHash } from 'node:crypto';
import { walkHtml } from './html-walker.ts';

const FRAME_DEPTH = 3;
const SCRIPT_CHARS = 300;

const folderOf = (url: string) => /^https?:\/\/[^/]+\/([^/?]+\/(?=[^?]))?/.exec(url)?.[0].replace(/\d+/g, '') ?? '';
const withoutNumbers = (text: string) => text.replace(/\d+/g, '');

/**
 * Names the template that made a page, from what does not change with its content: the outer elements, the empty ones
 * that a script could fill, the scripts, and its top folder. Two templates must not share a name; one with several only costs time.
 */
export function templateOf(url: string, html: string): string {
  const marks = new Set<string>();
  let mount = '';
  let isCode = false;
  walkHtml(html, {
    open(tag, element, depth) {
      const id = element.attribute('id');
      const name = `${tag.name}#${id ?? ''}.${element.attribute('class')?.trim().split(/\s/, 1)[0] ?? ''}`;
      const isBox = /^(div|main|section|article|nav|ul)$|-/.test(tag.name);
      mount = isBox ? name : '';
      if (isBox && depth <= FRAME_DEPTH) marks.add(withoutNumbers(name));
      isCode = tag.name === 'script' && !/json/.test(element.attribute('type') ?? '');
      if (isCode) marks.add(`src ${element.attribute('src')?.split('?', 1)[0]}`);
      if (element.attribute('onload')) marks.add('onload');
    },
    close() {
      if (mount) marks.add(`empty ${withoutNumbers(mount)}`);
      mount = '';
    },
    text(text) {
      if (text.trim()) mount = '';
    },
    rawText(_tag, text) {
      if (!isCode) return;
      const bare = withoutNumbers(text.slice(0, SCRIPT_CHARS * 10).replace(/"[^"]*"?|'[^']*'?|`[^`]*`?/g, ''));
      marks.add([...new Set(bare.match(/[a-z_$]+/gi))].join().slice(0, SCRIPT_CHARS));
    },
  });
  const structure = createHash('sha1')
    .update([...marks].sort().join('\n'))
    .digest('hex')
    .slice(0, 12);
  return `${structure} ${folderOf(url)}`;
}

/** A template's name without its folder. */
export const structureOf = (template: string): string => template.split(' ', 1)[0] as string;
