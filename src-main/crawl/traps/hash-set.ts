/** A set of well-mixed 32-bit hashes with open addressing: 8 to 16 bytes an entry, a quarter of what `Set` takes. */
export class HashSet {
  size = 0;
  /** 0 marks an empty slot, so the hash 0 is stored as 1. */
  private slots = new Int32Array(1_024);

  has(hash: number): boolean {
    return this.slots[this.findSlot(hash || 1)] !== 0;
  }

  /** Returns whether `hash` was new. */
  add(hash: number): boolean {
    const index = this.findSlot(hash || 1);
    if (this.slots[index] !== 0) return false;
    this.slots[index] = hash || 1;
    if (++this.size * 2 > this.slots.length) this.grow();
    return true;
  }

  private findSlot(hash: number): number {
    const mask = this.slots.length - 1;
    let index = hash & mask;
    while (this.slots[index] !== 0 && this.slots[index] !== hash) index = (index + 1) & mask;
    return index;
  }

  private grow(): void {
    const previous = this.slots;
    this.slots = new Int32Array(previous.length * 2);
    for (const hash of previous) if (hash !== 0) this.slots[this.findSlot(hash)] = hash;
  }
}
