/**
 * Remembers the tasks that were last on screen, so that after a reload the page can say why one is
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

  read(): ShownTask[] {
    try {
      // An older page stored one task, and not a list.
      return [JSON.parse(this.storage.getItem(this.key) ?? "null") ?? []].flat();
    } catch {
      return [];
    }
  }

  write(tasks: ShownTask[]): void {
    try {
      if (tasks.length) this.storage.setItem(this.key, JSON.stringify(tasks));
      else this.storage.removeItem(this.key);
    } catch {
      // The device's storage is full. Only a message is lost.
    }
  }
}
