/** The texts that the pages show for the API's enumerated values. */

import type {
  DatasetView,
  DecisionView,
  ItemSummary,
  ItemView,
  ReleaseView,
  Workload,
} from "../../api/schema";

export type Source = NonNullable<DatasetView["source"]>;

export const SOURCES: Record<Source, { name: string; files: string }> = {
  shape: { name: "Shapes", files: "Use black and white pictures, label maps or arrays." },
  image_and_shape: {
    name: "Photographs with annotations",
    files: "Use photographs with masks, or with COCO, CVAT, LabelMe, VOC, YOLO, RSML or SWC files.",
  },
  object: {
    name: "Cut-out objects",
    files: "Each object must be on a transparent or plain background.",
  },
  skeleton: {
    name: "Skeletons to prune further",
    files:
      "Use a ground truth folder from Midrib, .mat files, or pictures of skeletons with their shapes.",
  },
  image: {
    name: "Photographs alone",
    files:
      "You need no masks. People first outline the objects, or trace the strands, in each one.",
  },
};

export const MASKS: Record<NonNullable<ItemView["masks"]>, string> = {
  auto: "Work it out from each file",
  binary: "One shape",
  labels: "A target for each value",
  all: "One shape, with its faint and transparent strokes",
};

/** The optional parts of a download or a release. */
export const PARTS: Record<ReleaseView["include"][number], { label: string; needsTrees?: true }> = {
  image: { label: "Images" },
  object: { label: "Cut-out objects" },
  boundary: { label: "Boundaries" },
  thumb: { label: "Thumbnails" },
  radius: { label: "Radius maps" },
  mat: { label: "SkeView's .mat files" },
  lists: { label: "Lists for trainers" },
  history: { label: "Pruning history" },
  parquet: { label: "Parquet, for Hugging Face" },
  branches: { label: "Branch sizes (CSV)" },
  graphml: { label: "Graphs (GraphML)" },
  svg: { label: "Drawings (SVG)" },
  swc: { label: "Trees (SWC)", needsTrees: true },
  rsml: { label: "Root systems (RSML)", needsTrees: true },
  ignore: { label: "Blank ignore regions too" },
  coco: { label: "COCO file with skeletons" },
};

export type Structure = NonNullable<DatasetView["structure"]>;

export const STRUCTURES: Record<Structure, string> = {
  shape: "Shapes, such as animals or tools",
  network: "Networks, such as vessels, cracks or roads",
  tree: "Trees, such as plant roots or neurons",
};

export const HOLES: Record<ItemView["holes"], string> = {
  small: "Remove those that are small for the shape's thickness",
  fill: "Fill every hole, drop specks",
  pinholes: "Fill only holes of a few pixels",
  keep: "Keep them all",
};

export const FOREGROUNDS: Record<ItemView["foreground"], string> = {
  auto: "Opposite to the border's tone",
  light: "Light",
  dark: "Dark",
};

export const STATES: Record<ItemSummary["state"], string> = {
  preparing: "Preparing",
  outlining: "To outline",
  open: "Open",
  deciding: "Deciding",
  reviewing: "Needs review",
  final: "Final",
  failed: "Failed",
  aside: "Set aside",
};

export const RULES: Record<DecisionView["rule"], string> = {
  hints: "The skeleton with the most votes (hints) was chosen.",
  median:
    "No single skeleton had the most votes, so the one with the median (middle) error was chosen.",
  merged: "The two votes differed, so their branches were merged.",
  majority: "The result has each branch that more than half of the voters kept.",
  repaired:
    "The votes together left a loop or a loose part, so at those places it follows the voters who made a tree.",
  review: "A reviewer chose this skeleton, and later votes do not replace it.",
  suggested: "This is the suggested skeleton, which was accepted with no vote.",
};

export const ROLES: Record<DatasetView["role"], string> = {
  annotator: "Annotator: prunes skeletons",
  viewer: "Viewer: can see and download, but not change",
  manager: "Manager: also uploads, invites and reviews",
};

export const OBSTACLES: Record<
  NonNullable<Workload["obstacle"]>,
  { title: string; text: string }
> = {
  paused: {
    title: "This dataset is paused",
    text: "You can continue here when a manager resumes it.",
  },
  excluded: {
    title: "A manager has taken you off this work",
    text: "If you think that this is a mistake, ask the manager.",
  },
  capped: { title: "You have done your share", text: "A manager can let you do more items." },
  untrained: {
    title: "You have not passed the training yet",
    text: "A manager can add more training items, or let you start without passing.",
  },
};
