import { Column, ROW_WIDTH } from '../../page/references.ts';
import type { AuditFile } from '../../store/audit-file.ts';
import { type Frontier, Need } from '../frontier.ts';
import { mergeStoredAliases } from './merge-aliases.ts';

/** Makes the URLs that were recorded with a session id, before it was detected, one with their plain URLs. */
export class UrlAliases {
  private readonly plainIds = new Map<number, number>();
  /** Aliases whose stored rows are still to be merged. */
  private pendingIds = new Map<number, number>();
  /** Plain URLs that are not requested until the merge shows whether a stored page serves for them. */
  private heldIds: number[] = [];

  constructor(
    private readonly frontier: Frontier,
    private readonly file: AuditFile,
    private readonly removeParameters: (url: string) => string,
  ) {}

  get hasPendingMerge(): boolean {
    return this.pendingIds.size > 0;
  }

  isAlias(id: number): boolean {
    return this.plainIds.has(id);
  }

  /** Finds the aliases among all known URLs. `getUrlId` may add a plain URL. */
  collect(getUrlId: (url: string) => number): void {
    const { frontier } = this;
    const found = new Map<number, number>();
    for (let id = 1, { size } = frontier; id <= size; id++) {
      const { url, internal } = frontier.job(id);
      const plainUrl = internal ? this.removeParameters(url) : url;
      if (plainUrl !== url) found.set(id, getUrlId(plainUrl));
    }
    for (const [id, plainId] of found) this.plainIds.set(id, plainId);
    for (const [id, plainId] of found) {
      frontier.setRequestUrl(plainId, frontier.job(id).url);
      if (!frontier.isReferenced(id)) continue;
      this.pendingIds.set(id, plainId);
      const mayHaveRows = frontier.isFinished(id) || frontier.isFinished(plainId);
      if (mayHaveRows && frontier.job(id).need !== Need.none && frontier.hold(plainId)) this.heldIds.push(plainId);
      frontier.merge(id, plainId);
    }
    frontier.replaceParents(found);
    // An earlier alias's plain URL may itself have become an alias.
    for (const [id, plainId] of this.pendingIds) this.pendingIds.set(id, found.get(plainId) ?? plainId);
    this.heldIds = this.heldIds.filter((id) => !found.has(id));
  }

  /** The parser pool remembers the ids that it was given before the detection. */
  replaceTargets(rows: Int32Array): void {
    if (this.plainIds.size === 0) return;
    for (let index = Column.target; index < rows.length; index += ROW_WIDTH) {
      const target = rows[index] as number;
      rows[index] = this.plainIds.get(target) ?? target;
    }
  }

  /** `flush` must commit every row that was recorded before it is called. */
  async merge(flush: () => Promise<void>): Promise<void> {
    const { pendingIds, heldIds, frontier } = this;
    [this.pendingIds, this.heldIds] = [new Map(), []];
    await flush();
    if (pendingIds.size === 0) return;
    const storedIds = await mergeStoredAliases(this.file, pendingIds, heldIds, this.removeParameters);
    for (const id of heldIds.filter((heldId) => !this.isAlias(heldId))) {
      if (!storedIds.has(id)) frontier.enqueue(id);
      else {
        frontier.finish(id, false);
        frontier.stale.add(id);
      }
    }
  }
}
