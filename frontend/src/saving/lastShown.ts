/**
 * Remembers the task that was last on screen, so that after a reload the page can say why it is
 * gone.
 */

export interface ShownTask {
  id: number;
  name: string;
}

export class LastShown {
  constructor(
    private readonly storage: Storage,
    private readonly key: string,
  ) {}

  read(): ShownTask | undefined {
    try {
      return JSON.parse(this.storage.getItem(this.key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  write(task?: ShownTask): void {
    try {
      if (task) this.storage.setItem(this.key, JSON.stringify(task));
      else this.storage.removeItem(this.key);
    } catch {
      // The device's storage is full. Only a message is lost.
    }
  }
}
