import { type ReactNode, useLayoutEffect, useRef } from "react";

/** Tells its style how far down the page it starts, so that it can end where the window does. */
export function FillsWindow({ className, children }: { className: string; children: ReactNode }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    function measure() {
      const top = element.getBoundingClientRect().top + window.scrollY;
      element.style.setProperty("--top", `${Math.ceil(top)}px`);
    }
    // The height is set a frame later, or it would change what is being observed.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    measure();
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={ref} className={`fills-window ${className}`}>
      {children}
    </div>
  );
}
