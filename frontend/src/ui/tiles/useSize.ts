import { type RefObject, useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";
import type { Size } from "./layout";

/** The inner size of an element. A change is rendered before the browser paints it. */
export function useSize(element: RefObject<HTMLElement | null>): Size | undefined {
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const measured = element.current as HTMLElement;
    function measure() {
      const { clientWidth: width, clientHeight: height } = measured;
      setSize((old) => (old?.width === width && old.height === height ? old : { width, height }));
    }
    const observer = new ResizeObserver(() => flushSync(measure));
    measure();
    observer.observe(measured);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
