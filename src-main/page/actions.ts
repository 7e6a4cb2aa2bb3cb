import { unescape as decodePercent } from 'node:querystring';
import { ACTION_SUFFIX, ACTION_VERBS, CANCEL_VERBS, foldText, OBJECT_WORDS, RECORD_VERBS } from './action-words.ts';
import type { Element } from './html-visitor.ts';
import { Flag, pathAndQueryOf, withoutQuery } from './references.ts';

// Recognises URLs and links whose request may change something for a user who is logged in.

const STATIC_FILE = /\.(png|jpe?g|gif|svg|webp|avif|ico|css|m?js|woff2?|ttf|otf|mp[34]|webm|pdf)$/i;
const NONCE_NAME =
  /nonce|csrf|xsrf|^(sesskey|form_?key|_?token|authenticity_token|__requestverificationtoken|_method)$/i;
const ACTION_PARAMETER = /^(\w*action|act|a|do|op|cmd|command|task|mode|route|method|func|event|aktion|accion|acao)$/i;
const CART_ACTION = /\/(cart|basket|wishlist)\/(add|clear|change|empty|update)($|[/.])/i;
/** The segment after one of these is a topic. */
const TOPIC_SEGMENT = /^(tags?|topics?|category|wiki|glossary|search)$/i;
const RECORD_ID = /^(?!(19|20)\d\d$)(\d+|[\da-f-]{16,})$/i;
const ADMIN_AREA = /^\/(?:[^/?]+\/)?wp-admin(?=$|[/?])|^\/(?:admin|administrator|typo3|backend)(?:\.php)?(?=$|[/?])/i;
const METHOD_ATTRIBUTES = ['data-method', 'data-turbo-method', 'data-ajax-method', 'up-method'];
const ACTION_ATTRIBUTE =
  /^(data-)?((turbo-|hx-|up-|ajax-|wire:)?confirm|hx-(post|put|patch|delete)|(wp-?)?nonce|csrf)/i;
const MAX_LABEL_LENGTH = 40;
const MAX_PHRASE_WORDS = 4;
const COMMAND_PREFIXES = new Set(
  [...ACTION_VERBS, ...OBJECT_WORDS, 'publish'].flatMap((word) =>
    [...word].map((_, index) => word.slice(0, index + 1)),
  ),
);

function splitWords(text: string): string[] {
  return foldText(text.replace(/([a-z])([A-Z])/g, '$1 $2')).match(/\p{L}+/gu) ?? [];
}

/** Whether `words` are a verb or phrase of `verbs`, with nothing beside it but its object. */
function isCommand(words: string[], verbs: Set<string>): boolean {
  for (let start = 0; start < words.length; start++) {
    let phrase = '';
    for (let end = start; end < Math.min(words.length, start + MAX_PHRASE_WORDS); end++) {
      phrase += words[end];
      if (verbs.has(phrase) && words.slice(end + 1).every((word) => OBJECT_WORDS.has(word))) return true;
    }
    if (!OBJECT_WORDS.has(words[start] as string)) break;
  }
  return false;
}

function isActionParameter([name, value]: [string, string]): boolean {
  if (NONCE_NAME.test(name)) return true;
  const nameWords = splitWords(name);
  if (isCommand(nameWords, ACTION_VERBS) || (RECORD_ID.test(value) && isCommand(nameWords, RECORD_VERBS))) return true;
  if (!ACTION_PARAMETER.test(name)) return false;
  // As in `task=article.unpublish` or `route=account/logout`.
  const words = splitWords(value.split(/[./]/).at(-1) as string);
  if (words.some((word) => ACTION_VERBS.has(word)) || isCommand(words, ACTION_VERBS) || words[0] === 'add') return true;
  return !/^(mode|route)$/i.test(name) && isCommand(words, RECORD_VERBS);
}

/** Judges whole path segments and parameters only: /blog/how-to-delete-an-account is an ordinary page. */
export function looksLikeAction(url: string): boolean {
  const pathAndQuery = pathAndQueryOf(url);
  const path = withoutQuery(pathAndQuery);
  if (STATIC_FILE.test(path)) return false;
  const parameters = [...new URLSearchParams(pathAndQuery.slice(path.length))];
  if (CART_ACTION.test(path) || parameters.some(isActionParameter)) return true;
  const segments = path.split('/').filter(Boolean);
  const hasIdParameter = parameters.some(([name]) => /(^|_)id$/i.test(name));
  return segments.some((segment, index) => {
    const [previous = '', next = ''] = [segments[index - 1], segments[index + 1]];
    if (TOPIC_SEGMENT.test(previous)) return false;
    const words = splitWords(decodePercent(segment.replace(/(\.\w+)?(;.*)?$/, '')));
    if (isCommand(words, ACTION_VERBS)) return true;
    // /archive/7 is more often a page of an archive than a command.
    const precedesId = (next ? RECORD_ID.test(next) : hasIdParameter) && !words[0]?.startsWith('archiv');
    return (precedesId || (!next && RECORD_ID.test(previous))) && isCommand(words, RECORD_VERBS);
  });
}

/** The path of the administration area that `url` is in, where any link may act. */
export const findAdminArea = (url: string): string | undefined => ADMIN_AREA.exec(pathAndQueryOf(url))?.[0];

/** The `Flag` for a link's text, title or aria-label, or 0. */
export function getLabelFlag(label: string | undefined): number {
  if (!label || label.length > MAX_LABEL_LENGTH) return 0;
  // This runs for every link of every page, and the first word rules out most.
  const firstWord = /^[A-Za-z][a-z]*(?= |$)/.exec(label)?.[0];
  if (firstWord && !COMMAND_PREFIXES.has(firstWord.toLowerCase())) return 0;
  const words = splitWords(label);
  if (words.length === 1 && CANCEL_VERBS.has(words[0] as string)) return Flag.mayAct;
  if (isCommand(words, ACTION_VERBS) || (label.length <= 14 && ACTION_SUFFIX.test(label))) return Flag.acts;
  // "Log out Anna", "Delete project Apollo".
  if (isCommand(words.slice(0, 2), ACTION_VERBS)) return Flag.mayAct;
  return words[0] === 'publish' && isCommand(words, RECORD_VERBS) ? Flag.mayAct : 0;
}

/** The `Flag`s for the attributes of a link. */
export function getAttributeFlags(link: Element): number {
  let flags = 0;
  for (const name of link.listAttributeNames()) {
    if (name === 'title' || name === 'aria-label') flags |= getLabelFlag(link.attribute(name));
    else if (name === 'onclick' && /confirm/i.test(link.attribute(name) ?? '')) flags |= Flag.acts;
    // A GET of the same URL may show the record that this link deletes.
    else if (
      METHOD_ATTRIBUTES.includes(name) ? !/^get$/i.test(link.attribute(name) ?? '') : ACTION_ATTRIBUTE.test(name)
    )
      flags |= Flag.mayAct;
  }
  return flags;
}
