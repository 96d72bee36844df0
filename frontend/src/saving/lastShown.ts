/** The task that the editor showed last in a dataset, so that a later page can say where it went. */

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
