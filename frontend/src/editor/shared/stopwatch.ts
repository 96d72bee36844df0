/** Counts the time at work. A gap of over IDLE_MS between two inputs counts as time away. */

const IDLE_MS = 15_000;

export class Stopwatch {
  private lastInput?: number;

  constructor(private total = 0) {}

  get activeMs(): number {
    return Math.round(this.total);
  }

  /** Returns the time that it has added. */
  input(now: number): number {
    const gap = now - (this.lastInput ?? now);
    const counted = gap > 0 && gap <= IDLE_MS ? gap : 0;
    this.add(counted);
    this.lastInput = now;
    return counted;
  }

  add(ms: number): void {
    this.total += ms;
  }

  pause(): void {
    this.lastInput = undefined;
  }
}
