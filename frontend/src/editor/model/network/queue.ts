/** A binary heap, for shortest paths. */
export class Queue<T> {
  private readonly entries: T[] = [];

  constructor(private readonly compare: (a: T, b: T) => number) {}

  push(entry: T): void {
    const { entries } = this;
    let at = entries.length;
    for (; at && this.compare(entry, entries[(at - 1) >> 1]) < 0; at = (at - 1) >> 1) {
      entries[at] = entries[(at - 1) >> 1];
    }
    entries[at] = entry;
  }

  /** The least. */
  pop(): T | undefined {
    const { entries } = this;
    const [least, last] = [entries[0], entries.pop() as T];
    let at = 0;
    for (let child = 1; child < entries.length; child = 2 * at + 1) {
      if (child + 1 < entries.length && this.compare(entries[child + 1], entries[child]) < 0)
        child++;
      if (this.compare(entries[child], last) >= 0) break;
      entries[at] = entries[child];
      at = child;
    }
    if (entries.length) entries[at] = last;
    return least;
  }
}
