import { expect, test } from 'vitest';
import { looksLikeAction } from '../../src-main/page/actions.ts';
import { audit } from '../support/audit.ts';
import { links, redirect, serve, urlset, xml } from '../support/site.ts';

const ACCESS = { cookies: 'session=secret' };

const ACTION_PATHS = `/orders/7/cancel /posts/7/publish /list?del=7 /konto/loeschen /konto/l%C3%B6schen /cerrar-sesion
  /compte/supprimer /conta/sair /account/uitloggen /posts/7/archive /users/7/ban /deleteUser.php?id=7 /cancel-order/7
  /order_cancel?id=7 /index.php?task=article.unpublish /x?action=toggle&id=3 /x?delete_id=7 /x?_wpnonce=0a1b2c3d4e
  /x?authenticity_token=abc /x?_method=DELETE /%D1%83%D0%B4%D0%B0%D0%BB%D0%B8%D1%82%D1%8C/7 /logout /user-logout.php
  /cart/add/7 /?add-to-cart=5 /notifications/mark-all-read /logout;jsessionid=1`.split(/\s+/);
const ORDINARY_PATHS = `/blog/how-to-cancel-an-order /cancellation-policy /blog/remove-stains /archive /archive/2024
  /2024/archive /publishing /x?archive=2024 /x?action=view&id=3 /x?q=delete /icons/delete.png /costa-del-sol /orders/7
  /x?mode=archive /block /administration-guide /deleted-scenes /tag/delete /del/ /x?model=7`.split(/\s+/);

test('an address is an action only if a verb is a whole segment or parameter, or it has a nonce', () => {
  expect(ACTION_PATHS.filter((path) => !looksLikeAction(`http://localhost${path}`))).toEqual([]);
  expect(ORDINARY_PATHS.filter((path) => looksLikeAction(`http://localhost${path}`))).toEqual([]);
});

test('with a login, no link, redirect, sitemap entry, image or frame leads to an action, and each is listed', async () => {
  const markedLinks = [
    '>Cerrar sesión',
    '>Konto löschen',
    '>Se déconnecter',
    '>ログアウト',
    '>Выйти',
    '>Cancel order #7',
    '>🗑 Delete',
    '>Cancel',
    'title="Delete">×',
    'aria-label="Supprimer">7',
    '><img alt="Elimina">',
    'data-method="post">Go',
    'data-turbo-method="delete">Go',
    'data-confirm="Sure?">Go',
    'hx-delete="/x">Go',
    `onclick="return confirm('Sure?')">Go`,
    'data-nonce="0a1b">Go',
  ].map((rest, index) => `<a href="/act/${index}" ${rest}</a>`);
  const ordinaryLinks = `<a href="/guide">How to cancel an order</a><a href="/stains">Remove red stains</a>
    <a href="/old">Archive</a><a href="/posts/1">Show</a><a href="/posts/1" data-method="delete">Go</a>
    <a href="/orders">Cancel</a><a href="/orders">Orders</a><img src="/icons/delete.png">`;
  const site = await serve(({ path }) => {
    if (path === '/sitemap.xml') return xml(urlset('/orders/1/cancel'));
    if (path === '/hop') return redirect('/orders/2/cancel');
    if (path !== '/') return 'Page';
    return `${markedLinks.join('')}${ordinaryLinks}${links('/hop', '/orders/3/cancel', '/wp-admin/options.php')}
      <img src="/orders/4/cancel"><iframe src="/orders/5/cancel"></iframe>`;
  });
  const result = await audit(site.url, {}, ACCESS);
  expect(site.paths(/^\/act|cancel|admin/)).toEqual([]);
  expect(site.paths()).toEqual(
    expect.arrayContaining(['/guide', '/stains', '/old', '/posts/1', '/orders', '/icons/delete.png']),
  );
  expect(result.urls.filter((row) => row.not_crawled === 'action')).toHaveLength(markedLinks.length + 6);
});

test('an admin area is crawled if the audit starts in it', async () => {
  const site = await serve({ '/admin/': links('/admin/users', '/admin/users/7/delete'), '/admin/users': 'Users' });
  expect((await audit(`${site.url}admin/`, {}, ACCESS)).fetched).toEqual(['/admin/', '/admin/users']);
});
