/** A participant's picks in one round: those that the server has, and those only chosen so far. */

import type { Sheet } from "../../api/schema";
import { Observable } from "../../observable";

export class RoundPicks extends Observable {
  /** Of the line that is showing; past the last once all are sent. */
  place: number;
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
    const unsent = this.targets.findIndex((_, place) => this.isUnsent(place));
    this.place = unsent < 0 ? this.firstToDo() : unsent;
    for (const key of Object.keys(storage)) {
      const ofRound = key.startsWith(`${owner}:`) && key.slice(owner.length).split(":")[1];
      if (ofRound && Number(ofRound) < round) storage.removeItem(key);
    }
  }

  get picked(): number | null {
    return this.chosen[this.place] ?? null;
  }

  get done(): number {
    return this.sent.filter((endpoints) => endpoints !== null).length;
  }

  isUnsent(place = this.place): boolean {
    return this.chosen[place] !== this.sent[place];
  }

  choose(endpoints: number): void {
    this.chosen[this.place] = endpoints;
    this.notify();
    this.keep();
  }

  goTo(place: number): void {
    this.place = place;
    this.notify();
  }

  /** The server has the pick that is showing. */
  markSent(): void {
    this.sent[this.place] = this.picked;
    this.keep();
    this.goTo(this.place + 1 < this.targets.length ? this.place + 1 : this.firstToDo());
  }

  private firstToDo(): number {
    const first = this.sent.findIndex(
      (endpoints, place) => endpoints === null || this.isUnsent(place),
    );
    return first < 0 ? this.targets.length : first;
  }

  private keep(): void {
    const key = this.prefix + this.targets[this.place];
    try {
      if (this.isUnsent()) this.storage.setItem(key, String(this.picked));
      else this.storage.removeItem(key);
    } catch {
      // A full device must not keep anyone from picking. The page says that it is not sent.
    }
  }
}
