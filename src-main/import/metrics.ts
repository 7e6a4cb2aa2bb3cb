// Classifies a column by its heading, in the main languages of Search Console and GA4.

/** Whitespace in `alternatives` is only layout; `\\s` matches a space. */
const compilePattern = (alternatives: string) => new RegExp(alternatives.replace(/\s+/g, ''), 'iu');

const CLICKS = compilePattern(`click | klick | klik | clic | cliqu | napsaut | kattint | tıklama | клик | клік | κλικ
  | クリック | 点击 | 點擊 | 點閱 | 클릭 | نقرات | קליק | คลิก | nhấp | क्लिक`);
const SESSIONS = compilePattern(`sitzung | sesi | sessi | sessõ | sessj | sesj | økter | istunn | istunto | relace
  | návštěv | munkamenet | oturum | visit(?!or|eur|ante|ator) | besuch(?!er) | сеанс | сесси | περίοδοι\\sσύνδεσης
  | セッション | 会话 | 工作階段 | 세션 | جلسات | ביקורים | เซสชัน | phiên | सेशन`);
const VIEWS = compilePattern(`views | aufrufe | vues | vistas | visualiz | weergaven | wyświetl | visning | näyttökerr
  | katselu | zobrazen | megtekint | afișări | görüntül | просмотр | перегляд | προβολές | 表示回数 | 浏览 | 瀏覽 | 조회
  | tayangan | مشاهدات | צפיות | การดู | lượt\\sxem`);
const USERS =
  compilePattern(`users | nutzer | utilisateur | usuári | usuario | utenti | gebruiker | użytkown | kullanıcı
  | användare | brugere | brukere | käyttäj | uživatel | pengguna | пользоват | користувач | ユーザー | 用户 | 使用者 | 사용자
  | visitor | visiteur | visitante | visitator | besucher | traffic`);
const IMPRESSIONS = compilePattern(`impres | vertoning | exponering | eksponering | megjelenít | gösterim | показ
  | εμφανίσεις | インプレッション | 展示 | 曝光 | 노출 | ظهور | חשיפות | הופעות | การแสดงผล | hiển\\sthị | इंप्रेशन`);
const RATE = `ctr | % | \\brate\\b | rate$ | taux | tasa | taxa | tasso | porcentaje | percent | prosent | procent | frekvens
  | współczynnik | míra | arány | oranı | rasio | доля | частка | коэффициент | коефіцієнт | показатель | показник | 率 | 占比 | 률 | 율
  | نسبة | معدل | שיעור | อัตรา | tỷ\\slệ`;
const POSITION = `posi | poz[iíy] | placering | plassering | sijainti | konum | позиц | θέση | 順位 | 排名 | 排序 | 순위 | rank
  | موضع | מיקום | ตำแหน่ง | อันดับ | vị\\strí`;
const MEAN = `avg | average | durchschn | moyen | \\bmedi[ao]\\b | promedio | médi | gemiddel | genomsnitt | gennemsnit
  | gjennomsnitt | keskim | średni | průměr | átlag | ortalama | rata-rata | средн | середн | 平均 | 평균 | متوسط | ממוצע
  | เฉลี่ย | trung\\sbình | \\b(per|pro|par|por|pr)\\b | \\s(na|на|за)\\s | başına | あたり | 每 | 당\\s`;
const AVERAGE = compilePattern(`${RATE} | ${POSITION} | ${MEAN}`);
/** Qualifies a part of a total, as in GA4's "Engaged sessions" and "New users". */
const SUBSET =
  compilePattern(`engag | interak | interac | interaç | coinvolg | betrokken | zaangaż | etkileşim | взаимод
  | взаємод | エンゲージ | 感兴趣 | 互动 | 互動 | 참여 | \\b(new|returning|neue|nouveaux|nuevos|novos|nuovi|nieuwe|nowi)\\b
  | новые | 新規 | 新用户`);
const DIMENSION = /^(date|datum|fecha|data|day|week|month|year|id|status|status code|日付)$/i;

/** The best measure of visits first. */
const VISITS = [CLICKS, SESSIONS, VIEWS, USERS];

/** Rows of one page are averaged in such a column, and added up in any other. */
export const isAverage = (heading: string): boolean => AVERAGE.test(heading);
export const isDimension = (heading: string): boolean => DIMENSION.test(heading);
export const isClicks = (heading: string): boolean => CLICKS.test(heading) && !isAverage(heading);

/** It holds whole numbers, so `1.234` there is over a thousand. */
export const isCount = (heading: string): boolean =>
  !isAverage(heading) && [...VISITS, IMPRESSIONS].some((metric) => metric.test(heading));

/** Finds the total of `metric`. A heading that extends another, as "Organic sessions" does "Sessions", is a part of it. */
function findTotal(headings: string[], metric: RegExp): string | undefined {
  const matches = headings.filter((heading) => metric.test(heading) && !isAverage(heading) && !SUBSET.test(heading));
  const extendsOther = (heading: string) =>
    matches.some((other) => other.length < heading.length && heading.toLowerCase().includes(other.toLowerCase()));
  return matches.find((heading) => !extendsOther(heading));
}

/** The column that weighs tasks by default. */
export const findVisitsHeading = (headings: string[]): string | undefined =>
  VISITS.map((metric) => findTotal(headings, metric)).find(Boolean);

/** The denominator of an export's rates: impressions in Search Console, sessions in GA4. */
export function findDenominatorHeading(headings: string[]): string | undefined {
  // Japanese, Polish and others have one word for GA4's views and Search Console's impressions. Clicks tell which.
  const viewsBesideClicks = findTotal(headings, CLICKS) && findTotal(headings, VIEWS);
  return findTotal(headings, IMPRESSIONS) ?? findTotal(headings, SESSIONS) ?? viewsBesideClicks;
}
