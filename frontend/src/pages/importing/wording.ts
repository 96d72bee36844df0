/** The readers name options as the command line does. This puts them in the page's words. */

import { FOREGROUNDS, MASKS, SOURCES } from "../dataset/choices";

export const FIELDS = {
  source: "What you have",
  masks: "A mask holds",
  foreground: "The object is",
  values: "Values to keep",
  variable: "Array to read",
  pictures: "Pictures",
  annotations: "Annotations",
  crowds: "Keep crowds",
};

export const SOURCE_NAMES = Object.fromEntries(
  Object.entries(SOURCES).map(([source, { name }]) => [source, name]),
);

const CHOICES: Record<string, Record<string, string>> = {
  source: SOURCE_NAMES,
  masks: MASKS,
  foreground: FOREGROUNDS,
};

const FLAG = new RegExp(`--(${Object.keys(FIELDS).join("|")})(?: ([a-z_]+))?`, "g");

export function inWords(message: string): string {
  return message
    .replace(/ Give --pictures ".*$/, "") // each of those has a button
    .replace(/need --source image, .*? or object/, "need a dataset of another kind")
    .replace(FLAG, (_, flag: keyof typeof FIELDS, next?: string) => {
      const choice = next && CHOICES[flag]?.[next];
      return choice ? `“${FIELDS[flag]}: ${choice}”` : `“${FIELDS[flag]}”${next ? ` ${next}` : ""}`;
    });
}

/** What an offered set of options is called on its button. */
export function nameOffer(options: Record<string, string>): [string, string] {
  const [flag, value] = Object.entries(options).at(-1) ?? ["", ""];
  return [FIELDS[flag as keyof typeof FIELDS] ?? flag, CHOICES[flag]?.[value] ?? value];
}
