"use strict";

// Going to a region, and starting the page.

function reveal(identifier) {
  const target = document.getElementById(identifier);
  if (target instanceof HTMLDetailsElement) {
    target.open = true;
    target.scrollIntoView();
  }
}

function goTo(identifier) {
  location.hash = identifier;
  reveal(identifier);
}

for (const region of document.querySelectorAll("details.region")) {
  region.addEventListener("toggle", () => {
    if (region.open) draw(region.querySelector(".chart"));
  });
}
document.addEventListener("click", (event) => {
  const row = event.target.closest("[id^='table-'] tbody tr");
  const link = event.target.closest("a[href^='#region-'], a[href^='#locus-']") ?? row?.querySelector("a");
  // Selecting a row's coordinates to copy them is not a wish to leave it.
  if (link && getSelection().isCollapsed) goTo(link.hash.slice(1));
});
window.addEventListener("hashchange", () => reveal(location.hash.slice(1)));

for (const table of document.querySelectorAll("table")) offerTable(table);
reveal(location.hash.slice(1));
drawOpenFigures();
