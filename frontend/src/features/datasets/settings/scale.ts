/** The form fields for the pixel size, its unit and the labels of strands. */

import type { Calibration, ItemScale } from "../../../api/schema";
import { formatUnit } from "../../../ui/format";

export const PIXEL_SIZE = {
  label: "Pixel size",
  type: "number",
  step: "any",
  min: 1e-9,
  required: false,
  help: "This is the real width of one pixel. If you leave it empty, each item has the size that its files state, or else is measured in pixels.",
};

export const PIXEL_HEIGHT = {
  ...PIXEL_SIZE,
  label: "Pixel height",
  help: "Enter it only if a pixel's height differs from its width. The unit is the same.",
};

export const SCALE_ORIGINS: Record<Calibration["origin"], string> = {
  picture: "the picture's calibration",
  mask: "the mask's calibration",
  tracing: "the tracing",
  dpi: "the picture's dpi",
  gt_folder: "the GT folder",
};

export const DEFAULT_UNIT = "mm";

export const UNIT = { label: "Unit", maxLength: 16, help: "Such as mm or µm." };

export const LABELS = {
  label: "Labels for strands",
  required: false,
  placeholder: "artery, vein",
  help: "A strand is one continuous vessel, crack or root. Enter up to nine labels, separated by commas. Put a label that has a comma in double quotes. Each gets a number key in the editor.",
};

export function scaleOf({ pixel_size, pixel_height, unit }: Record<string, string>) {
  if (!pixel_size) return { pixel_size: null, unit: "px" };
  const height = pixel_height ? { pixel_height: Number(pixel_height) } : {};
  return { pixel_size: Number(pixel_size), ...height, unit };
}

const FOUR_FIGURES = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

export function describeSize({ pixel_size, pixel_height, unit }: ItemScale): string {
  const sides = [pixel_size, pixel_height].flatMap((side) =>
    side ? FOUR_FIGURES.format(side) : [],
  );
  return `${sides.join(" × ")} ${formatUnit(unit ?? "px")}`;
}

/** As in a CSV, a label with a comma is in quotes, and a quote inside those is doubled. */
export function textOfLabels(labels: string[]): string {
  return labels
    .map((label) => (/^"|,/.test(label) ? `"${label.replaceAll('"', '""')}"` : label))
    .join(", ");
}

export function labelsOf(text = ""): string[] {
  return [...text.matchAll(/\s*"((?:[^"]|"")*)"\s*(?=,|$)|[^,]+/g)]
    .map(([plain, quoted]) => (quoted?.replaceAll('""', '"') ?? plain).trim())
    .filter(Boolean);
}

export const STRANDS_CROSS = {
  label: "Strands can cross each other",
  help: "Vessels and roots can. Turn this off for cracks or cell walls, which join wherever they meet. Midrib then suggests and offers no crossings.",
};
