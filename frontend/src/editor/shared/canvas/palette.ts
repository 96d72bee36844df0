/** The canvas's colours, from Okabe and Ito's set for colour-blind readers. */

import type { Theme } from "../../../ui/theme";

export const SKELETON_COLOURS = {
  blue: { light: "#0067a8", dark: "#63bdf2" },
  green: { light: "#007a59", dark: "#2fd0a2" },
  purple: { light: "#7c3aad", dark: "#c9a0f5" },
  ink: { light: "#15201d", dark: "#ffffff" },
};

export type SkeletonColour = keyof typeof SKELETON_COLOURS;

// Yellow and vermilion are left out, because they mark what is selected and what will be removed.
export const BRANCH_COLOURS = ["#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#8a6fdf", "#8c8c3c"];

/** One for each of a dataset's labels, and none near the skeleton's own blue. */
export const LABEL_COLOURS = [
  "#d6338f",
  "#00a37a",
  "#8a6fdf",
  "#a0a02c",
  "#a6611a",
  "#56c4e9",
  "#808080",
  "#f0a6ca",
  "#205c40",
];

/** The colours of the strands that meet at one junction. */
export const STRAND_COLOURS = ["#56b4e9", "#e6b800", "#9a6fdf", "#a6611a"];

const SHARED = {
  selected: "#ffd60a",
  uncovered: "#e0559f",
  loop: "#e69f00",
  loose: "#ff5fd2",
  parent: "#56b4e9",
};

/** A line on a photograph is light on dark, because any one colour is lost on some picture. */
export const ON_PICTURE = { light: "#ffffff", dark: "#000000" };

export const PALETTES = {
  light: {
    ...SHARED,
    shape: "#d5dfdb",
    otherShape: "#e7ecea",
    boundary: "#7d8f89",
    halo: "#ffffff",
    ink: "#15201d",
    removed: "#d55e00",
    added: "#009e73",
  },
  dark: {
    ...SHARED,
    shape: "#2f3c39",
    otherShape: "#1c2523",
    boundary: "#73857f",
    halo: "#101614",
    ink: "#f1f5f3",
    removed: "#ff8a4c",
    added: "#2fd0a2",
  },
} satisfies Record<Theme, unknown>;

export type Palette = (typeof PALETTES)[Theme];
