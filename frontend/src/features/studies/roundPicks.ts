/** A participant's picks in one round: those that the server has, and those only chosen so far. */

import type { Sheet } from "../../api/schema";
import { Observable } from "../../observable";

export class RoundPicks extends Observable {
  /** The position of the shape on screen. It is past the last shape once all picks are sent. */
  index: number;
  private readonly targets: number[];
  private readonly sent: (number | null)[];
  private readonly chosen: (number | null)[];
  private readonly prefix: string;

  /** `owner` names the site, the account and the study. */
  constructor(
    { round, lines }: Sheet,
    private readonly storage: Storage,
    owner: string,
  ) {
    super();
    this.prefix = `${owner}:${round}:`;
    this.targets = lines.map((line) => line.target_id);
    this.sent = lines.map((line) => line.endpoints);
    this.chosen = lines.map((line) => {
      const kept = storage.getItem(this.prefix + line.target_id);
      return kept === null ? line.endpoints : Number(kept);
    });
    const unsent = this.targets.findIndex((_, index) => this.isUnsent(index));
    this.index = unsent < 0 ? this.firstToDo() : unsent;
    for (const key of Object.keys(storage)) {
      const ofRound = key.startsWith(`${owner}:`) && key.slice(owner.length).split(":")[1];
      if (ofRound && Number(ofRound) < round) storage.removeItem(key);
    }
  }

  get picked(): number | null {
    return this.chosen[this.index] ?? null;
  }

  get done(): number {
    return this.sent.filter((endpoints) => endpoints !== null).length;
  }

  isUnsent(index = this.index): boolean {
    return this.chosen[index] !== this.sent[index];
  }

  choose(endpoints: number): void {
    this.chosen[this.index] = endpoints;
    this.notify();
    this.store();
  }

  goTo(index: number): void {
    this.index = index;
    this.notify();
  }

  /** The server has the pick that is showing. */
  markSent(): void {
    this.sent[this.index] = this.picked;
    this.store();
    this.goTo(this.index + 1 < this.targets.length ? this.index + 1 : this.firstToDo());
  }

  private firstToDo(): number {
    const first = this.sent.findIndex(
      (endpoints, index) => endpoints === null || this.isUnsent(index),
    );
    return first < 0 ? this.targets.length : first;
  }

  private store(): void {
    const key = this.prefix + this.targets[this.index];
    try {
      if (this.isUnsent()) this.storage.setItem(key, String(this.picked));
      else this.storage.removeItem(key);
    } catch {
      // A full device must not keep anyone from picking. The page says that it is not sent.
    }
  }
}
