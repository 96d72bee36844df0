import { Observable } from "../observable";

/** Settings that are kept in the browser. */
export class Preference<Value extends object> extends Observable {
  value: Value;
  private readonly key: string;

  constructor(name: string, defaults: Value) {
    super();
    this.key = `midrib:${name}`;
    this.value = { ...defaults, ...JSON.parse(localStorage.getItem(this.key) ?? "{}") };
  }

  set(changes: Partial<Value>): void {
    this.value = { ...this.value, ...changes };
    this.notify();
    localStorage.setItem(this.key, JSON.stringify(this.value));
  }
}
