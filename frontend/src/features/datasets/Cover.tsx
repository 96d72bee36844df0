/** The strip of pictures on a dataset's card. It loads only once the card is near the screen. */

import { useCallback, useState } from "react";
import { Link } from "wouter";
import type { DatasetView, Sketch } from "../../api/schema";
import { SketchPicture } from "../../ui/SketchPicture";
import { useCover } from "./requests";

const PLACES = [0, 1, 2, 3];

export function Cover({ dataset }: { dataset: DatasetView }) {
  const [isNear, setIsNear] = useState(false);
  const observe = useCallback((strip: HTMLAnchorElement) => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setIsNear(true),
      { rootMargin: "400px" },
    );
    observer.observe(strip);
    return () => observer.disconnect();
  }, []);
  const hasItems = dataset.progress.items > 0;
  const pictures = useCover(dataset, isNear && hasItems).data ?? [];
  if (!hasItems) return <p className="cover empty muted">No pictures yet</p>;
  // The card's title is the same link, for those who use a keyboard or a screen reader.
  return (
    <Link
      ref={observe}
      href={`/datasets/${dataset.id}`}
      className="cover"
      tabIndex={-1}
      aria-hidden
    >
      {PLACES.map((place) => {
        const item = pictures[place];
        return item ? (
          <SketchPicture
            key={place}
            item={item}
            sketches={item.sketches as Sketch[]}
            isFinal={item.is_final}
            fills
          />
        ) : (
          <span key={place} className="sketch blank" />
        );
      })}
    </Link>
  );
}
