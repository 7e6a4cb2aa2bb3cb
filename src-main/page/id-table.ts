import { mix } from './text-profile.ts';

/** An id and two halves of a hash. */
const SLOT = 3;
const FIRST_SLOTS = 1 << 14;

/** What a thread needs to read a table that another keeps. */
export interface SharedIds {
  seed: number;
  cells: Int32Array;
}

const newCells = (slots: number) => new Int32Array(new SharedArrayBuffer(slots * SLOT * 4));

/**
 * The ids of strings, by a 64-bit hash, in memory that the workers share. A worker thus numbers a page's links by
 * itself, and sends only the strings that are new. One thread writes, and any may read.
 */
export class IdTable {
  private count = 0;
  private low = 0;
  private high = 0;

  /** The seed is random so that no site can be written to collide. */
  constructor(public shared: SharedIds = { seed: (Math.random() * 2 ** 32) | 0, cells: newCells(FIRST_SLOTS) }) {}

  /** 0 if the string has no id yet. */
  find(text: string): number {
    this.hash(text);
    const { low, high } = this;
    const { cells } = this.shared;
    for (let at = this.firstSlot(low); ; at = this.nextSlot(at)) {
      const id = Atomics.load(cells, at);
      if (id === 0 || (cells[at + 1] === low && cells[at + 2] === high)) return id;
    }
  }

  /** `make` gives the id of a string that has none. A full table is replaced, so readers must be told of a new `shared`. */
  idOf(text: string, make: (text: string) => number): number {
    const known = this.find(text);
    if (known !== 0) return known;
    const { low, high } = this;
    const id = make(text);
    if (++this.count * SLOT * 4 > this.shared.cells.length * 3) this.grow();
    this.put(id, low, high);
    return id;
  }

  private hash(text: string): void {
    let low = this.shared.seed;
    let high = ~low;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      low = Math.imul(low ^ code, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high + low, 0x7feb352d) ^ (high >>> 13);
    }
    this.low = mix(low + high);
    this.high = mix(high ^ text.length);
  }

  private firstSlot(low: number): number {
    return (low & (this.shared.cells.length / SLOT - 1)) * SLOT;
  }

  private nextSlot(at: number): number {
    return at + SLOT === this.shared.cells.length ? 0 : at + SLOT;
  }

  private put(id: number, low: number, high: number): void {
    const { cells } = this.shared;
    let at = this.firstSlot(low);
    while (cells[at] !== 0) at = this.nextSlot(at);
    cells[at + 1] = low;
    cells[at + 2] = high;
    // Last, so that a reader never sees half a slot.
    Atomics.store(cells, at, id);
  }

  private grow(): void {
    const { seed, cells } = this.shared;
    this.shared = { seed, cells: newCells((2 * cells.length) / SLOT) };
    for (let at = 0; at < cells.length; at += SLOT)
      if (cells[at] !== 0) this.put(cells[at] as number, cells[at + 1] as number, cells[at + 2] as number);
  }
}
