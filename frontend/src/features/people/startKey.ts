/** A secret with which this browser can repeat a participant's start, if an answer is lost. */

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

/** Once they are signed in, so that the next person at this browser cannot use it. */
export function forgetStartKey(): void {
  key = undefined;
  try {
    localStorage.removeItem(NAME);
  } catch {
    // Then it was never stored.
  }
}
