/** The form fields for the pixel size, its unit and the labels of strands. */

export const PIXEL_SIZE = {
  label: "Pixel size",
  type: "number",
  step: "any",
  min: 1e-9,
  required: false,
  help: "This is the real width of one pixel. If you leave it empty, lengths are in pixels. An item that has its own pixel size keeps it.",
};

export const UNIT = { label: "Unit", maxLength: 16, help: "Such as mm or µm." };

export const LABELS = {
  label: "Labels for strands",
  required: false,
  placeholder: "artery, vein",
  help: "A strand is one continuous vessel, crack or root. Enter up to nine labels, separated by commas. Each gets a number key in the editor.",
};

export function scaleOf({ pixel_size, unit }: Record<string, string>) {
  return pixel_size ? { pixel_size: Number(pixel_size), unit } : { pixel_size: null, unit: "px" };
}

export function labelsOf(text = ""): string[] {
  return text
    .split(",")
    .map((label) => label.trim())
    .filter(Boolean);
}
