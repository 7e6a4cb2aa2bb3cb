import { expect, test } from 'vitest';
import { rowWindow } from '../../src-renderer/ui/row-window.ts';

// The arithmetic behind the tables, at sizes that no crawl in a test could reach.

test.each([0, 3, 1_169, 22_000_000])(
  'a table of %i rows reaches both its ends, and its height holds still',
  (total) => {
    const at = (scrollTop: number) => rowWindow(total, 32, 700, scrollTop);
    const heightAt = (scrollTop: number) => {
      const { first, end, above, below } = at(scrollTop);
      expect(Math.min(above, below)).toBeGreaterThanOrEqual(0);
      expect(end - first).toBeLessThan(50);
      return above + (end - first) * 32 + below;
    };
    const height = heightAt(0);
    expect(height).toBeLessThan(17_000_000);
    expect([1, 77, height / 3, height - 701, height].map(heightAt)).toEqual(Array(5).fill(height));
    expect([at(0).first, at(height).end]).toEqual([0, total]);
  },
);
