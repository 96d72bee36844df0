/** A model that tells its views when it has changed. */
export class Observable {
  private readonly listeners = new Set<() => void>();
  private changes = 0;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly revision = (): number => this.changes;

  protected notify(): void {
    this.changes++;
    for (const listener of this.listeners) listener();
  }
}
