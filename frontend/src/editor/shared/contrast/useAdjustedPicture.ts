/** Loads a picture, and shows it with the contrast that the person has chosen for its dataset. */

import { useQuery } from "@tanstack/react-query";
import { useDeferredValue, useMemo, useState } from "react";
import { api, bodyOf, inItem, inTask } from "../../../api/client";
import { pictureUrl } from "../../../features/tasks/requests";
import { useObserved } from "../../../ui/hooks/useObserved";
import { Preference } from "../../../ui/preference";
import { itemPictureUrl } from "../../../ui/SketchPicture";
import type { Picture } from "../canvas/pen";
import { usePicture } from "../panels/Canvas";
import {
  adjust,
  autoLevels,
  type Channel,
  COLOURS,
  type Contrast,
  hasColours,
  isUnchanged,
  UNCHANGED,
} from "./levels";

export type PictureSource = { taskId: number } | { itemId: number };

export interface AdjustedPicture {
  picture?: Picture;
  /** As it applies to this picture, with the levels that Auto has chosen. */
  contrast: Contrast;
  /** The channels that can be shown alone, with their names. Known once the panel is open. */
  channels: [Channel, string][];
  change(changes: Partial<Contrast>): void;
  isOpen: boolean;
  setIsOpen(isOpen: boolean): void;
}

const LARGEST_CANVAS = 4096 ** 2; // pixels, in Safari on an iPhone or iPad
const preferences = new Map<number, Preference<Contrast>>();

function preferenceOf(datasetId: number): Preference<Contrast> {
  const preference =
    preferences.get(datasetId) ?? new Preference(`contrast:${datasetId}`, UNCHANGED);
  preferences.set(datasetId, preference);
  return preference;
}

/** Until something is adjusted or the panel opens, it only loads the picture. */
export function useAdjustedPicture(datasetId: number, source?: PictureSource): AdjustedPicture {
  const preference = useObserved(preferenceOf(datasetId));
  const [isOpen, setIsOpen] = useState(false);
  const chosen = preference.value;
  const names = useChannelNames(source, isOpen || chosen.channel !== "All");
  const channel = availableChannel(chosen.channel, names);
  const url = source && urlOf(source);
  const loaded = usePicture(typeof channel === "number" ? url && `${url}?channel=${channel}` : url);

  const needsPixels = isOpen || !isUnchanged(chosen);
  const pixels = useMemo(
    () => (loaded && needsPixels ? pixelsOf(loaded) : undefined),
    [loaded, needsPixels],
  );
  const auto = useMemo(
    () => (pixels && chosen.isAuto ? autoLevels(pixels.data, channel) : undefined),
    [pixels, chosen.isAuto, channel],
  );
  const contrast = useMemo(() => ({ ...chosen, ...auto, channel }), [chosen, auto, channel]);
  // A slider moves at once, and a large picture follows as fast as it can.
  const drawn = useDeferredValue(contrast);
  const picture = useMemo(() => {
    if (!loaded) return undefined;
    const image = pixels && !isUnchanged(drawn) ? canvasOf(pixels, drawn) : loaded;
    return { image, width: loaded.naturalWidth, height: loaded.naturalHeight };
  }, [loaded, pixels, drawn]);
  const isColoured = useMemo(() => pixels && hasColours(pixels.data), [pixels]);
  const channels: AdjustedPicture["channels"] = names?.length
    ? names.map((name, index) => [index + 1, name || `Channel ${index + 1}`])
    : COLOURS.filter(() => names && isColoured).map((colour) => [colour, colour]);
  const change = (changes: Partial<Contrast>) => preference.set(changes);
  return { picture, contrast, channels, change, isOpen, setIsOpen };
}

/** An address for an SVG's `image`, or undefined until the picture has loaded. */
export function useAdjustedUrl({ picture }: AdjustedPicture): string | undefined {
  return useMemo(() => {
    const image = picture?.image;
    return image instanceof HTMLCanvasElement ? image.toDataURL("image/jpeg", 1) : image?.src;
  }, [picture]);
}

const urlOf = (source: PictureSource) =>
  "taskId" in source ? pictureUrl(source.taskId) : itemPictureUrl(source.itemId);

function useChannelNames(source: PictureSource | undefined, isWanted: boolean) {
  const { data, isError } = useQuery({
    queryKey: ["channels", source],
    queryFn: () =>
      source && "taskId" in source
        ? bodyOf(api.GET("/api/v1/tasks/{task_id}/channels", inTask(source.taskId)))
        : bodyOf(api.GET("/api/v1/items/{item_id}/channels", inItem(source?.itemId ?? 0))),
    enabled: isWanted && source !== undefined,
    staleTime: Number.POSITIVE_INFINITY,
  });
  return isError ? [] : data;
}

/** The dataset's pictures may differ, and one that lacks the chosen channel is shown whole. */
function availableChannel(channel: Channel, names?: string[]): Channel {
  if (!names) return channel;
  const isAvailable = typeof channel === "number" ? channel <= names.length : !names.length;
  return isAvailable ? channel : "All";
}

function contextOf(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d") as CanvasRenderingContext2D;
}

function pixelsOf(image: HTMLImageElement): ImageData {
  const sides = [image.naturalWidth, image.naturalHeight];
  const scale = Math.min(Math.sqrt(LARGEST_CANVAS / (sides[0] * sides[1])), 1);
  const [width, height] = sides.map((side) => Math.max(Math.floor(side * scale), 1));
  const context = contextOf(width, height);
  context.drawImage(image, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

// Each picture has one canvas. Safari limits their total memory, and frees them late.
const surfaces = new WeakMap<ImageData, [CanvasRenderingContext2D, ImageData]>();

function canvasOf(pixels: ImageData, contrast: Contrast): HTMLCanvasElement {
  const { width, height } = pixels;
  const [context, adjusted] = surfaces.get(pixels) ?? [
    contextOf(width, height),
    new ImageData(width, height),
  ];
  surfaces.set(pixels, [context, adjusted]);
  adjust(pixels.data, contrast, adjusted.data);
  context.putImageData(adjusted, 0, 0);
  return context.canvas;
}
