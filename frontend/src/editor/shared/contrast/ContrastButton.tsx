/** The button that opens the contrast and channel controls, with their panel. */

import "./contrast.css";
import { Contrast as ContrastIcon } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { contrastKey, VIEW_COMMANDS } from "../controls";
import { Key } from "../panels/CommandButton";
import { isUnchanged, UNCHANGED, withLevel } from "./levels";
import type { AdjustedPicture } from "./useAdjustedPicture";

const LABEL = "Contrast and channels";

export function ContrastButton({ of, hasKey }: { of: AdjustedPicture; hasKey?: boolean }) {
  const { isOpen, setIsOpen } = of;
  const frame = useRef<HTMLDivElement>(null);
  const wasOpenedByKey = useRef(false);
  useEffect(() => {
    const aborter = new AbortController();
    function toggle() {
      wasOpenedByKey.current = true;
      setIsOpen(!isOpen);
    }
    function closeIfOutside({ target }: PointerEvent) {
      if (!frame.current?.contains(target as Node)) setIsOpen(false);
    }
    if (hasKey) contrastKey.addEventListener("press", toggle, aborter);
    if (isOpen) {
      window.addEventListener("pointerdown", closeIfOutside, aborter);
      frame.current?.querySelector("input")?.focus({ preventScroll: true });
    }
    return () => aborter.abort();
  }, [isOpen, setIsOpen, hasKey]);

  /** Enter on a slider would submit the task, and Escape would close a dialog. */
  function closeByKey(event: KeyboardEvent) {
    const isOnSlider = event.target instanceof HTMLInputElement;
    if (!isOpen || !(event.key === "Escape" || (event.key === "Enter" && isOnSlider))) return;
    event.stopPropagation();
    event.preventDefault();
    setIsOpen(false);
    if (!wasOpenedByKey.current) frame.current?.querySelector("button")?.focus();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears its controls' keys
    <div ref={frame} className="contrast" onKeyDown={closeByKey}>
      <button
        type="button"
        className="icon-button"
        aria-label={LABEL}
        aria-expanded={isOpen}
        data-adjusted={!isUnchanged(of.contrast)}
        onClick={() => {
          wasOpenedByKey.current = false;
          setIsOpen(!isOpen);
        }}
      >
        <ContrastIcon aria-hidden />
        {!isOpen && (
          <span className="tooltip" aria-hidden>
            {LABEL} {hasKey && <Key of={VIEW_COMMANDS.contrast} />}
          </span>
        )}
      </button>
      {isOpen && <ContrastPanel {...of} />}
    </div>
  );
}

function ContrastPanel({ contrast, channels, change }: AdjustedPicture) {
  const { isAuto, isInverted } = contrast;
  return (
    <section className="contrast-panel floating" aria-label={LABEL}>
      {(["black", "white"] as const).map((name) => (
        <label key={name}>
          {name === "black" ? "Black level" : "White level"}
          <input
            type="range"
            min={0}
            max={255}
            value={contrast[name]}
            onChange={({ target }) =>
              change({ ...withLevel(contrast, name, target.valueAsNumber), isAuto: false })
            }
          />
        </label>
      ))}
      {channels.length > 0 && (
        <div className="segmented">
          {[["All", "All"] as const, ...channels].map(([channel, name]) => (
            <button
              key={channel}
              type="button"
              className="clipped"
              aria-pressed={channel === contrast.channel}
              onClick={() => change({ channel })}
            >
              {name}
            </button>
          ))}
        </div>
      )}
      <div className="contrast-actions">
        <button
          type="button"
          className="button"
          aria-pressed={isAuto}
          onClick={() => change({ isAuto: !isAuto })}
        >
          Auto
        </button>
        <button
          type="button"
          className="button"
          aria-pressed={isInverted}
          onClick={() => change({ isInverted: !isInverted })}
        >
          Invert
        </button>
        <button type="button" className="button" onClick={() => change(UNCHANGED)}>
          Reset
        </button>
      </div>
    </section>
  );
}
