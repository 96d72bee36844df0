/** The arithmetic of the contrast controls, on RGBA bytes. Safari's canvas has no `filter`. */

export const COLOURS = ["Red", "Green", "Blue"] as const;

/** A photograph's colour, or the number of one of a microscope's channels, counted from 1. */
export type Channel = "All" | (typeof COLOURS)[number] | number;

export interface Levels {
  black: number;
  white: number;
}

export interface Contrast extends Levels {
  /** If so, each picture gets its own levels. */
  isAuto: boolean;
  isInverted: boolean;
  channel: Channel;
}

export const UNCHANGED: Contrast = {
  black: 0,
  white: 255,
  isAuto: false,
  isInverted: false,
  channel: "All",
};

const [CLIPPED_DARK, CLIPPED_LIGHT] = [0.01, 0.001]; // shares of the pixels
const NARROWEST_AUTO = 24; // levels; any less shows only noise

export function isUnchanged(contrast: Contrast): boolean {
  return (Object.keys(UNCHANGED) as (keyof Contrast)[]).every(
    (key) => contrast[key] === UNCHANGED[key],
  );
}

/** Moves one level, and pushes the other along so that black stays below white. */
export function withLevel({ black, white }: Levels, name: keyof Levels, value: number): Levels {
  return name === "black"
    ? { black: Math.min(value, 254), white: Math.min(Math.max(white, value + 1), 255) }
    : { black: Math.max(Math.min(black, value - 1), 0), white: Math.max(value, 1) };
}

export function hasColours(pixels: Uint8ClampedArray): boolean {
  for (let at = 0; at < pixels.length; at += 4) {
    if (pixels[at] !== pixels[at + 1] || pixels[at] !== pixels[at + 2]) return true;
  }
  return false;
}

/** The bytes of a pixel that are shown as red, green and blue. */
function bandsOf(channel: Channel): [number, number, number] {
  const band = (COLOURS as readonly Channel[]).indexOf(channel);
  return band < 0 ? [0, 1, 2] : [band, band, band];
}

export function autoLevels(pixels: Uint8ClampedArray, channel: Channel): Levels {
  const counts = new Uint32Array(256);
  for (const band of new Set(bandsOf(channel))) {
    for (let at = band; at < pixels.length; at += 4) counts[pixels[at]]++;
  }
  const total = counts.reduce((sum, count) => sum + count, 0);
  function percentile(share: number): number {
    let [level, below] = [0, counts[0]];
    while (below < share * total) below += counts[++level];
    return level;
  }
  const black = Math.min(percentile(CLIPPED_DARK), 255 - NARROWEST_AUTO);
  return { black, white: Math.max(percentile(1 - CLIPPED_LIGHT), black + NARROWEST_AUTO) };
}

export function adjust(
  pixels: Uint8ClampedArray,
  contrast: Contrast,
  into: Uint8ClampedArray,
): void {
  const { black, white, isInverted } = contrast;
  const shades = Uint8ClampedArray.from({ length: 256 }, (_, value) => {
    const share = (value - black) / (white - black);
    return 255 * (isInverted ? 1 - share : share);
  });
  const [red, green, blue] = bandsOf(contrast.channel);
  for (let at = 0; at < pixels.length; at += 4) {
    into[at] = shades[pixels[at + red]];
    into[at + 1] = shades[pixels[at + green]];
    into[at + 2] = shades[pixels[at + blue]];
    into[at + 3] = pixels[at + 3];
  }
}
