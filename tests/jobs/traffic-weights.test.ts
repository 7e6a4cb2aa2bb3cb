import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readTrafficFile } from '../../src-main/import/traffic-file.ts';
import { chooseWeights } from '../../src-main/jobs/traffic-merge.ts';
import { audit, cli, read, scratch } from '../support/audit.ts';
import { serve } from '../support/site.ts';

/** Describes each column of numbers: `T` weighs tasks, `D` is the denominator, `A` is averaged, `-` is only added up. */
async function classifyColumns(header: string): Promise<string> {
  const row = header.split(',').map((_, index) => (index === 0 ? '/' : '1'));
  const { columns } = await readTrafficFile(Buffer.from(`${header}\n${row}`));
  const { visitsIndex, denominatorIndex } = chooseWeights(columns, {});
  const getRoles = (index: number) => `${index === visitsIndex ? 'T' : ''}${index === denominatorIndex ? 'D' : ''}`;
  return columns.map(({ isAverage }, index) => getRoles(index) || (isAverage ? 'A' : '-')).join(' ');
}

test.each([
  '上位のページ,クリック数,表示回数,CTR,掲載順位',
  '인기 페이지,클릭수,노출수,클릭률,게재 순위',
  '排名靠前的网页,点击次数,展示,点击率,排名',
  '熱門網頁,點擊,曝光,點閱率,排名',
  'Najczęstsze strony,Kliknięcia,Wyświetlenia,CTR,Pozycja',
  'Nejvýznamnější stránky,Prokliky,Zobrazení,CTR,Pozice',
  'Toppagina’s,Aantal klikken,Vertoningen,CTR,Positie',
  'Páginas principais,Cliques,Impressões,CTR,Posição',
  'Популярные страницы,Клики,Показы,CTR,Позиция',
  'Halaman teratas,Klik,Tayangan,CTR,Posisi',
  'Trang hàng đầu,Lượt nhấp,Lượt hiển thị,CTR,Vị trí',
])('Search Console’s rates are averaged by impressions: %s', async (header) => {
  expect(await classifyColumns(header)).toBe('T D A A');
});

test.each([
  'Page,Views,Engaged sessions,Sessions,Engagement rate,Average engagement time per session',
  'ページ,表示回数,エンゲージのあったセッション数,セッション,エンゲージメント率,セッションあたりの平均エンゲージメント時間',
  'Seite,Aufrufe,Sitzungen mit Interaktionen,Sitzungen,Interaktionsrate,Ereignisse pro Sitzung',
  'Page,Vues,Sessions avec engagement,Sessions,Taux d’engagement,Événements par session',
  'Página,Vistas,Sesiones con interacción,Sesiones,Porcentaje de interacciones,Eventos por sesión',
  'Strona,Wyświetlenia,Sesje z zaangażowaniem,Sesje,Współczynnik zaangażowania,Zdarzenia na sesję',
  'Страница,Просмотры,Сеансы с взаимодействием,Сеансы,Показатель отказов,Событий за сеанс',
  '페이지,조회수,참여 세션수,세션수,참여율,세션당 이벤트수',
  '网页,浏览次数,感兴趣的会话数,会话数,感兴趣的会话占比,每次会话的事件数',
])('GA4’s rates are averaged by all sessions: %s', async (header) => {
  expect(await classifyColumns(header)).toBe('- - TD A A');
});

test('the command names its weight columns, and changes them with no file', async () => {
  const { file } = await audit((await serve({ '/': '<title>Home</title>' })).url);
  const data = scratch('csv');
  writeFileSync(
    data,
    'Page,Engaged sessions,Sessions,Engagement rate,Revenue\n/,10,100,10%,\n/?utm_source=x,90,100,90%,\n/b,1,1,,2',
  );
  const { stdout } = await cli('traffic', file, data);
  expect((await read(file)).row('/')).toMatchObject({ 'Engagement rate': 0.5 });
  expect(stdout).toMatch(/“Sessions” weighs[\s\S]*averaged by “Sessions”/);
  const changed = await cli('traffic', file, '--average-by', 'engaged sessions');
  expect(changed.stdout).toMatch(/2 of 3 rows.*“Sessions” weighs[\s\S]*averaged by “Engaged sessions”/);
  expect((await read(file)).row('/')).toMatchObject({ 'Engagement rate': 0.82, Sessions: 200, Revenue: null });
});
