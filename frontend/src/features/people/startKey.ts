/** A secret that lets this browser repeat a participant's request to join, if the reply is lost. */

import { BASE_PATH } from "../../api/client";

const NAME = `midrib${BASE_PATH}:start-key`;

let key: string | undefined;

export function startKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  const fresh = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    key ??= localStorage.getItem(NAME) ?? fresh;
    localStorage.setItem(NAME, key);
  } catch {
    key ??= fresh; // with no storage, it lasts as long as the page
  }
  return key;
}

/** Called after signing in, so that the next person at this browser cannot use the key. */
export function forgetStartKey(): void {
  key = undefined;
  try {
    localStorage.removeItem(NAME);
  } catch {
    // Then it was never stored.
  }
}
