/**
 * The labels of the import options. The importer's messages name an option by its command-line
 * flag, and `withOptionLabels` replaces that with the label of the page's control.
 */

import { FOREGROUNDS, MASKS, SOURCES } from "../datasets/choiceLabels";
import { USES } from "./attaching/wording";
import type { Options } from "./useImportOptions";

export const OPTION_LABELS = {
  as: "Use the files as",
  threshold: "Lowest probability",
  source: "What you have",
  masks: "A mask holds",
  foreground: "The object is",
  values: "Values to keep",
  variable: "Array to read",
  channel: "Channel to read",
  pictures: "Pictures",
  annotations: "Annotations",
  crowds: "Keep crowds",
  categories: "COCO categories to keep",
  min_area: "Smallest object, in pixels",
  labels: "Labels from folders",
  splits: "Splits from names",
  mask_orientation: "Annotations of turned photographs",
  tracing_unit: "Unit of SWC tracings",
  use_dpi: "Use the dpi",
  zip_encoding: "File names in an archive",
} satisfies Record<keyof Options, string>;

export const LABELS: Record<Options["labels"], string> = {
  folders: "Use class-like folder names",
  none: "No labels from folders",
};

export const SPLITS: Record<Options["splits"], string> = {
  names: "Use names such as train or test",
  none: "No splits",
};

export const ORIENTATIONS: Record<Options["mask_orientation"], string> = {
  auto: "Ask me if the sizes do not tell",
  upright: "Match the photograph as displayed",
  stored: "Match the photograph as stored",
};

export const TRACING_UNITS: Record<Options["tracing_unit"], string> = {
  auto: "Ask me if the files do not tell",
  px: "Pixels",
  um: "Micrometres",
};

export const SOURCE_NAMES = Object.fromEntries(
  Object.entries(SOURCES).map(([source, { name }]) => [source, name]),
);

const CHOICES: Record<string, Record<string, string>> = {
  as: USES,
  source: SOURCE_NAMES,
  masks: MASKS,
  foreground: FOREGROUNDS,
  labels: LABELS,
  splits: SPLITS,
  mask_orientation: ORIENTATIONS,
  tracing_unit: TRACING_UNITS,
};

const FLAGS = Object.keys(OPTION_LABELS).join("|").replaceAll("_", "-");
const FLAG = new RegExp(`\\B--(${FLAGS})(?![\\w-])(?: ([a-z_]+))?`, "g");

export function withOptionLabels(message: string): string {
  return message
    .replace(/ Give --pictures ".*$/, "") // the page offers these as buttons
    .replace(/need --source image, .*? or object/, "need a dataset of another kind")
    .replace(FLAG, (_, written: string, next?: string) => {
      const flag = written.replaceAll("-", "_") as keyof typeof OPTION_LABELS;
      const choice = next && CHOICES[flag]?.[next];
      return choice
        ? `“${OPTION_LABELS[flag]}: ${choice}”`
        : `“${OPTION_LABELS[flag]}”${next ? ` ${next}` : ""}`;
    });
}

/** Returns a line for each source of splits or labels, such as a folder's name. */
export function describeSources(names: string[], sources: Record<string, string[]>): string[] {
  const bySource = new Map<string, string[]>();
  for (const name of names.filter((name) => Object.hasOwn(sources, name))) {
    const source = sources[name].join(", ");
    bySource.set(source, [...(bySource.get(source) ?? []), name]);
  }
  return [...bySource].map(([source, named]) => `From ${source}: ${named.join(", ")}`);
}

/** Returns the option's label and its value, for the button that offers a set of options. */
export function labelOffer(options: Record<string, string>): [string, string] {
  const [flag, value] = Object.entries(options).at(-1) ?? ["", ""];
  return [
    OPTION_LABELS[flag as keyof typeof OPTION_LABELS] ?? flag,
    CHOICES[flag]?.[value] ?? value,
  ];
}
