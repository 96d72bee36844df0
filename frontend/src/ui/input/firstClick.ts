/** Ignores the second click of a double click, because another button may have moved under it. */
export function firstClick(act: () => unknown) {
  return ({ detail }: { detail: number }) => detail < 2 && act();
}
