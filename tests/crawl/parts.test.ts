import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { testRobots } from '../../src-main/app/robots-tester.ts';
import { Governor } from '../../src-main/crawl/governor.ts';
import { RateLimiter } from '../../src-main/crawl/rate-limiter.ts';
import { allows, parseRobots, rulesFor } from '../../src-main/crawl/robots.ts';
import { Safeguard } from '../../src-main/crawl/safeguard.ts';
import { range } from '../support/site.ts';

const SEEDED = { seed: 1, numRuns: 200 };

describe('the rate limiter', () => {
  /** When each of 60 requests reaches the server, if each is late by a stall of ours and a delay on the way. */
  function arrivals(rate: number, next: () => { stall: number; transit: number }): number[] {
    const limiter = new RateLimiter();
    let now = 0;
    return range(60).map(() => {
      const { stall, transit } = next();
      while (limiter.waitMs(now, rate) > 1e-6) now += limiter.waitMs(now, rate);
      now += stall;
      const turn = limiter.start(now, rate);
      RateLimiter.sent(turn, now);
      RateLimiter.answered(turn, now + transit + 300, 300);
      return now + transit;
    });
  }

  test('never lets more than the rate arrive in one second', async () => {
    const delays = fc.iterator(fc.record({ stall: fc.constantFrom(0, 0, 0, 5, 900, 3_000), transit: fc.nat(149) }), {
      minLength: 60,
    });
    const property = fc.property(fc.integer({ min: 1, max: 25 }), delays, (rate, stream) => {
      const times = arrivals(rate, () => stream.next().value).sort((a, b) => a - b);
      for (const [index, at] of times.slice(rate).entries())
        expect(at - (times[index] as number)).toBeGreaterThanOrEqual(1_000);
    });
    await fc.assert(property, SEEDED);
  });

  test.each([0.5, 5, 20])('spaces evenly and comes within 5%% of a rate of %d', (rate) => {
    const times = arrivals(rate, () => ({ stall: 0, transit: 0 }));
    expect(59_000 / (times.at(-1) as number) / rate).toBeGreaterThan(0.95);
    expect(Math.min(...times.slice(1).map((at, index) => at - (times[index] as number)))).toBeGreaterThan(
      1_000 / rate - 4,
    );
  });
});

describe('the governor', () => {
  function driver() {
    const governor = new Governor();
    let now = 0;
    const answer = (ttfbMs: number, overloaded = false) => {
      now += 100;
      governor.started(now);
      const start = { startedAt: now, inFlight: Math.min(8, governor.concurrency) };
      if (overloaded) governor.recordOverload(start, now);
      else governor.recordLatency('page', { ...start, ttfbMs }, now);
    };
    return { governor, answer };
  }

  test('never touches a healthy site, even one with some slow pages', async () => {
    const property = fc.property(
      fc.nat(2_000),
      fc.array(fc.nat(100), { minLength: 100, maxLength: 200 }),
      (base, jitters) => {
        const { governor, answer } = driver();
        for (const [index, jitter] of jitters.entries()) {
          answer(base + jitter + (index % 7 === 6 ? 3_000 : 0));
          expect(governor.isSlowing).toBe(false);
        }
      },
    );
    await fc.assert(property, SEEDED);
  });

  test.each([
    ['TTFB climbs', 900, false],
    ['the server says it is overloaded', 50, true],
  ])('slows down when %s, and recovers', (_, ttfbMs, overloaded) => {
    const { governor, answer } = driver();
    for (const _ of range(30)) answer(50);
    for (const _ of range(20)) answer(ttfbMs, overloaded);
    expect(governor.concurrency).toBeLessThanOrEqual(2);
    for (const _ of range(300)) answer(50);
    expect(governor.isSlowing).toBe(false);
  });
});

test('the safeguard needs 20 responses, forgets after 5 minutes, and keeps an hour of history', () => {
  const safeguard = new Safeguard();
  for (const _ of range(19)) safeguard.record(503, true, 0);
  expect(safeguard.isPast(50, 0)).toBe(false);
  safeguard.record(200, false, 1_000);
  expect([safeguard.isPast(50, 1_000), safeguard.isPast(95, 1_000), safeguard.isPast(null, 1_000)]).toEqual([
    true,
    false,
    false,
  ]);
  safeguard.record(200, false, 400_000);
  expect(safeguard.view(400_000)).toEqual({
    recent: { 200: 1 },
    failurePercent: 0,
    history: [...Array(10).fill(null), 95, 0],
  });
});

describe('robots.txt', () => {
  test('a pattern matches what the same regular expression matches', async () => {
    const part = (chars: string) => fc.string({ unit: fc.constantFrom(...chars), maxLength: 8 });
    const property = fc.property(part('ab/*?'), fc.boolean(), part('ab/?'), (pattern, isAnchored, path) => {
      const rules = rulesFor(
        parseRobots(Buffer.from(`User-agent: *\nDisallow: /${pattern}${isAnchored ? '$' : ''}`)),
        'bot',
      );
      const expression = new RegExp(
        `^/${pattern.replaceAll('?', '\\?').replaceAll('*', '.*')}${isAnchored ? '$' : ''}`,
      );
      expect(allows(rules, `/${path}`)).toBe(!expression.test(`/${path}`));
    });
    await fc.assert(property, { ...SEEDED, numRuns: 2_000 });
  });

  test('any bytes in a comment leave the rules intact', async () => {
    const property = fc.property(fc.uint8Array(), (bytes) => {
      const file = Buffer.concat([
        Buffer.from('#'),
        bytes.filter((byte) => byte !== 10 && byte !== 13),
        Buffer.from('\nUser-agent: *\nDisallow: /x'),
      ]);
      expect(allows(rulesFor(parseRobots(file), 'bot'), '/x')).toBe(false);
    });
    await fc.assert(property, SEEDED);
  });

  test.each([
    ['the longest rule wins', 'User-agent: *\nAllow: /a/b\nDisallow: /a', '/a/b', true],
    ['allow wins a tie', 'User-agent: *\nDisallow: /a\nAllow: /a', '/a', true],
    ['a named group replaces *', 'User-agent: *\nDisallow: /\nUser-agent: GOOGLEBOT/2.1', '/a', true],
    [
      'named groups merge',
      'User-agent: googlebot\nDisallow: /a\nUser-agent: x\nAllow: /\nUser-agent: googlebot\nDisallow: /b',
      '/b',
      false,
    ],
    ['a longer name is another bot', 'User-agent: Googlebot-Image\nDisallow: /', '/a', true],
    ['typos are read', 'useragent: *\rdisalow /a', '/a', false],
    ['non-ASCII is compared encoded', 'User-agent: *\nDisallow: /café', '/caf%c3%a9', false],
    ['brackets are plain text', 'User-agent: *\nDisallow: /*?f[', '/x?f[a]=1', false],
  ])('%s', async (_, text, url, allowed) => {
    expect((await testRobots({ source: { text }, urls: [url], agent: 'Googlebot' })).verdicts).toMatchObject([
      { allowed },
    ]);
  });
});
