/** Light or dark: the system's, until the person chooses the other. */

import { useObserved } from "./hooks/useObserved";
import { Preference } from "./preference";

export type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const preference = new Preference<{ chosen?: Theme }>("theme", {});

const systemTheme = (): Theme => (system.matches ? "dark" : "light");
const currentTheme = () => preference.value.chosen ?? systemTheme();

export function startTheme(): void {
  const apply = () => document.documentElement.setAttribute("data-theme", currentTheme());
  preference.subscribe(apply);
  system.addEventListener("change", () => preference.set({}));
  apply();
}

export function useTheme(): Theme {
  useObserved(preference);
  return currentTheme();
}

export function switchTheme(): void {
  const other = currentTheme() === "dark" ? "light" : "dark";
  preference.set({ chosen: other === systemTheme() ? undefined : other });
}
