/** Ignores the second half of a double click, by which another button may have moved here. */
export function firstClick(act: () => unknown) {
  return ({ detail }: { detail: number }) => detail < 2 && act();
}
