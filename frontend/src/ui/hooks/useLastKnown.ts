import { useState } from "react";

/** The value or, while there is none, the last one. There is one at first. */
export function useLastKnown<T>(value: T | undefined): T {
  const [last, setLast] = useState(value);
  if (value !== undefined && value !== last) setLast(value);
  return (value ?? last) as T;
}
