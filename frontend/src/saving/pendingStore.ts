/** The writes that one account has waiting on this device. All its tabs share them. */

import type { Write } from "./workStatus";

/** Devices hold these across upgrades, so a field cannot be renamed. */
export interface PendingWrite {
  key: string;
  taskId: number;
  itemName: string;
  write: Write;
  /** The task's version that the write builds on. */
  version: number;
  /** Marks of this write and those that it builds on. The first release stored active times. */
  unanswered: (string | number | null)[];
}

export class PendingStore {
  /** What earlier pages left, oldest first. */
  readonly found: PendingWrite[];
  private readonly unstored = new WeakSet<PendingWrite>();
  private added = 0;

  constructor(
    private readonly storage: Storage,
    private readonly prefix: string,
  ) {
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    const accountKeys = keys.filter((key) => key.startsWith(prefix)).sort();
    this.found = accountKeys.flatMap((key) => this.read(key) ?? []);
  }

  /** One that is damaged stays where it is, and does not keep the others from being sent. */
  private read(key: string): PendingWrite | undefined {
    try {
      const pending = JSON.parse(this.storage.getItem(key) as string);
      return pending?.write && pending.unanswered ? pending : undefined;
    } catch {
      return undefined;
    }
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

  /** The tab that made it is still open, and has sent or replaced it. */
  wasRemovedElsewhere(pending: PendingWrite): boolean {
    return this.found.includes(pending) && this.storage.getItem(pending.key) === null;
  }
}
