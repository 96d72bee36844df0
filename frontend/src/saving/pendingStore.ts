/** The writes that one account has waiting on this device. All of its tabs share them. */

import { fingerprintsOf, type Write } from "./workStatus";

/** Devices keep these across upgrades. If the format changes, `upgrade` must convert the old one. */
export interface PendingWrite {
  key: string;
  taskId: number;
  itemName: string;
  write: Write;
  /** The task's version that the write builds on. */
  version: number;
  /**
   * The fingerprints of this write and of the earlier ones that it builds on. If the server's copy
   * matches one, it is this person's own work and not a conflict. A fingerprint may be cut short,
   * and then matches every fingerprint that starts with it.
   */
  unanswered: string[];
}

export class PendingStore {
  /** The writes that earlier pages left, oldest first. */
  readonly found: PendingWrite[] = [];
  private readonly unstored = new WeakSet<PendingWrite>();
  private added = 0;

  constructor(
    private readonly storage: Storage,
    private readonly prefix: string,
  ) {
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    for (const key of keys.filter((key) => key.startsWith(prefix)).sort()) this.load(key);
  }

  /** Keys sort by time, and differ between tabs. */
  newKey(): string {
    return `${this.prefix}${Date.now()}.${String(this.added++).padStart(6, "0")}.${Math.random()}`;
  }

  save(pending: PendingWrite): void {
    try {
      this.storage.setItem(pending.key, JSON.stringify(pending));
    } catch {
      // The device's storage is full. The write is still in memory, and is still sent.
      this.unstored.add(pending);
    }
  }

  remove(pending: PendingWrite): void {
    this.storage.removeItem(pending.key);
  }

  isStored(pending: PendingWrite): boolean {
    return !this.unstored.has(pending);
  }

  /** Whether the tab that made this write is still open, and has sent or replaced it since. */
  wasRemovedElsewhere(pending: PendingWrite): boolean {
    return this.found.includes(pending) && this.storage.getItem(pending.key) === null;
  }

  private load(key: string): void {
    try {
      const stored: StoredWrite | null = JSON.parse(this.storage.getItem(key) as string);
      if (!stored?.write || !stored.unanswered) return;
      const pending = upgrade(stored, this.found);
      this.found.push(pending);
      if (pending !== stored) this.storage.setItem(key, JSON.stringify(pending));
    } catch {
      // A damaged write stays where it is, and does not keep the others from being sent. If the
      // device has no room for an upgraded write, its old form stays and is upgraded next time.
    }
  }
}

/** A write as any version may have stored it. */
interface StoredWrite extends Omit<PendingWrite, "unanswered"> {
  unanswered: (string | number | null)[];
}

/**
 * Brings a stored write up to date. No other code knows of an older format.
 *
 * The first release listed active times in `unanswered`: the write's own, and those of the drafts
 * that it replaced. Those drafts are gone, so their fingerprints stop before the hash. That release
 * also did not list an earlier submission that was still waiting, though it built on it.
 */
function upgrade(stored: StoredWrite, earlier: PendingWrite[]): PendingWrite {
  const { taskId, version, write, unanswered } = stored;
  const fingerprints = unanswered.filter((entry) => typeof entry === "string");
  const isComplete = fingerprints.length > 0 || !("answer" in write);
  if (isComplete && fingerprints.length === unanswered.length) return stored as PendingWrite;

  const times = unanswered.filter((entry) => typeof entry === "number");
  // A write's own time comes last in the list, unless it has a fingerprint or no time.
  if (!isComplete && times.at(-1) === write.answer.active_ms) times.pop();
  const submissions = earlier.filter(
    (other) =>
      other.taskId === taskId && other.version === version && other.write.kind === "submission",
  );
  const all = [
    ...submissions.flatMap((submission) => submission.unanswered),
    ...times.map((activeMs) => `draft ${activeMs} `),
    ...fingerprints,
    ...fingerprintsOf(write),
  ];
  return { ...stored, unanswered: [...new Set(all)] };
}
