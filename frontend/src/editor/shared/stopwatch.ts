/** Counts the time at work. A gap of over IDLE_MS between two inputs counts as time away. */

const IDLE_MS = 15_000;

export class Stopwatch {
  private lastInput?: number;

  constructor(private total = 0) {}

  get activeMs(): number {
    return Math.round(this.total);
  }

  input(now: number): void {
    const gap = now - (this.lastInput ?? now);
    if (gap > 0 && gap <= IDLE_MS) this.total += gap;
    this.lastInput = now;
  }

  pause(): void {
    this.lastInput = undefined;
  }
}
