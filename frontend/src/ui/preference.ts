import { Observable } from "../observable";

/** Settings that are kept in the browser, or only in memory if its storage is unavailable. */
export class Preference<Value extends object> extends Observable {
  value: Value;
  private readonly key: string;

  constructor(name: string, defaults: Value) {
    super();
    this.key = `midrib:${name}`;
    try {
      this.value = { ...defaults, ...JSON.parse(localStorage.getItem(this.key) ?? "{}") };
    } catch {
      this.value = defaults;
    }
  }

  set(changes: Partial<Value>): void {
    this.value = { ...this.value, ...changes };
    this.notify();
    try {
      localStorage.setItem(this.key, JSON.stringify(this.value));
    } catch {
      // The device's storage is full or turned off.
    }
  }
}
