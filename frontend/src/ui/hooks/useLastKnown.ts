import { useState } from "react";

/** Returns the value or, while it is undefined, the last defined one. */
export function useLastKnown<T>(value: T | undefined): T {
  const [last, setLast] = useState(value);
  if (value !== undefined && value !== last) setLast(value);
  return (value ?? last) as T;
}
