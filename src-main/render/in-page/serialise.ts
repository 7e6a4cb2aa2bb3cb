import { hook } from './hook.ts';

const BELONGS_IN_HEAD = /^(title|meta|link|script|style|base|noscript|template)$/;

const startUrl = location.href;
const closedRoots = new WeakMap<Element, ShadowRoot>();

hook(Element.prototype, 'attachShadow', (call, [element]) => {
  const root = call() as ShadowRoot;
  closedRoots.set(element as Element, root);
  return root;
});

function shadowRootsIn(scope: ParentNode, found: ShadowRoot[] = []): ShadowRoot[] {
  for (const element of scope.querySelectorAll('*')) {
    const root = element.shadowRoot ?? closedRoots.get(element);
    if (!root) continue;
    found.push(root);
    shadowRootsIn(root, found);
  }
  return found;
}

/** The DOM as HTML that parses back to the same meaning, with shadow trees as declarative templates. */
export function serialise(): string {
  const { head, documentElement } = document;
  if (!documentElement) return '';
  // A script may put anything in the head without ending it; a parser would end it there.
  for (const node of [...(head?.childNodes ?? [])])
    if (!BELONGS_IN_HEAD.test(node.nodeName.toLowerCase())) node.remove();
  if (location.href !== startUrl)
    head?.prepend(Object.assign(document.createElement('base'), { href: document.baseURI }));
  for (const image of document.images) {
    if (image.hasAttribute('width') && image.hasAttribute('height')) continue;
    const style = image.computedStyleMap();
    const isSet = (property: string) => `${style.get(property)}` !== 'auto';
    // SIZED_BY_CSS in page/markup.ts reads this.
    image.toggleAttribute('data-sitewalk-sized', isSet('aspect-ratio') || (isSet('width') && isSet('height')));
  }
  const opening = (documentElement.cloneNode() as Element).outerHTML.replace(/<\/html>$/, '');
  return `${opening}${documentElement.getHTML({ shadowRoots: shadowRootsIn(document) })}</html>`;
}
