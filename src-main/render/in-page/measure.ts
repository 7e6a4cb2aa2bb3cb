import type { Snapshot } from '../snapshot.ts';

const SMALL_PX = 12;
const MAX_SAMPLES = 200;
const LEGAL_WORDS = /cookie|consent|privacy|years old|log ?in|sign ?in|datenschutz|confidentialit|privacidad/i;

function smallTextShare(): number {
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (/\S/.test((walker.currentNode as Text).data)) nodes.push(walker.currentNode as Text);
  const stride = Math.ceil(nodes.length / MAX_SAMPLES);
  let [all, small] = [0, 0];
  for (const [index, { parentElement, length }] of nodes.entries()) {
    // Long texts all count; of the many short ones a sample stands for the rest.
    const weight = length > 100 ? 1 : index % stride === 0 ? stride : 0;
    if (weight === 0 || !parentElement?.checkVisibility({ visibilityProperty: true })) continue;
    all += length * weight;
    if (Number.parseFloat(getComputedStyle(parentElement).fontSize) < SMALL_PX) small += length * weight;
  }
  return all === 0 ? 0 : small / all;
}

// biome-ignore lint/performance/useDomNodeTextContent: only what is shown counts here.
const visibleText = (element: HTMLElement) => element.innerText.replace(/\s+/g, ' ').trim();

function overlay(): string | null {
  const { clientWidth, clientHeight } = document.documentElement;
  let fixed = document.elementFromPoint(clientWidth / 2, clientHeight / 2);
  const covers = (element: Element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const area =
      (Math.min(right, clientWidth) - Math.max(left, 0)) * (Math.min(bottom, clientHeight) - Math.max(top, 0));
    return area * 2 > clientWidth * clientHeight;
  };
  while (fixed && !(getComputedStyle(fixed).position === 'fixed' && covers(fixed))) fixed = fixed.parentElement;
  if (!(fixed instanceof HTMLElement)) return null;
  // Some apps fix their whole layout, and some pages their background.
  const main = document.querySelector('main, [role=main], h1');
  const text = visibleText(fixed);
  const holdsThePage = main ? fixed.contains(main) : text.length * 2 > visibleText(document.body).length;
  return holdsThePage || text === '' || LEGAL_WORDS.test(text)
    ? null
    : `A fixed element covers the page: “${text.slice(0, 100)}”`;
}

/** Null without a viewport tag, since the page is then laid out as on a desktop, which has its own check. */
export function measureMobile(): Snapshot['mobile'] {
  const { documentElement: root, body } = document;
  if (!body || !document.querySelector('meta[name=viewport i]')) return null;
  const isClipped = [root, body].some((element) => /hidden|clip/.test(getComputedStyle(element).overflowX));
  const overflowPx = isClipped ? 0 : Math.max(root.scrollWidth, body.scrollWidth) - root.clientWidth;
  return { overflowPx, smallTextShare: smallTextShare(), overlay: overlay() };
}

export function oversizedImages(): Snapshot['oversizedImages'] {
  return [...document.images]
    .filter((image) => image.naturalWidth > 3 && image.clientWidth > 0 && image.naturalWidth > 3 * image.clientWidth)
    .slice(0, 50)
    .map(({ currentSrc, naturalWidth, clientWidth }) => ({
      url: currentSrc.slice(0, 2_000),
      naturalWidth,
      shownWidth: clientWidth,
    }));
}
