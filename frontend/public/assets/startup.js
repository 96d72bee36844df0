// Explains why the app has not started. This file is not built, so it uses only old syntax.

const page = document.documentElement;

function isRecentBrowser() {
  return (
    typeof Array.prototype.toSorted === "function" &&
    typeof Array.prototype.findLast === "function" &&
    typeof AbortSignal.timeout === "function" &&
    typeof HTMLDialogElement === "function"
  );
}

function reload() {
  location.reload();
}

// The app's script has run by now, or has failed to.
function explain() {
  page.removeAttribute("data-starting");
  if (!document.getElementById("not-started")) return;
  document.getElementById("too-old").hidden = isRecentBrowser();
  document.getElementById("not-loaded").hidden = !isRecentBrowser();
  document.getElementById("reload").hidden = false;
  document.getElementById("reload").addEventListener("click", reload);
}

page.setAttribute("data-starting", isRecentBrowser() ? "app" : "too-old");
document.addEventListener("DOMContentLoaded", explain);
