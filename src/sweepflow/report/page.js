"use strict";

// Figures

const readJson = (identifier) => JSON.parse(document.getElementById(identifier).textContent);
const definitions = readJson("definitions");
const drawings = new Map();
const genomeViews = [];

function plotWidth(element, padding) {
  return element.clientWidth - padding.left - padding.right;
}

// A figure's top-level lists hold numbers, which stand for definitions that figures share.
function specificationOf(element) {
  const specification = readJson(`${element.id}-specification`);
  for (const [key, part] of Object.entries(specification)) {
    if (!Array.isArray(part)) continue;
    specification[key] = part.map((number) => structuredClone(definitions[number]));
  }
  return specification;
}

async function embed(element) {
  const specification = specificationOf(element);
  const genome = element.closest(".genome");
  // The width of a Vega-Lite figure takes in its axes; that of a track figure leaves them out.
  const padding = specification.padding ?? { left: 0, right: 0 };
  specification.width = plotWidth(element, padding);
  const options = { actions: false, renderer: genome ? "canvas" : "svg" };
  const { view } = await vegaEmbed(element, specification, options);
  let width = element.clientWidth;
  new ResizeObserver(() => {
    if (element.clientWidth && element.clientWidth !== width) {
      width = element.clientWidth;
      view.width(plotWidth(element, padding)).runAsync();
    }
  }).observe(element.parentElement);
  if (genome) addZoom(genome, element, view, padding);
  element.dataset.drawn = "";
  return view;
}

function draw(element) {
  if (!drawings.has(element)) drawings.set(element, embed(element));
  return drawings.get(element);
}

// One figure at a time, so that the page answers while the rest are drawn.
async function drawOpenFigures() {
  for (const element of document.querySelectorAll(".chart")) {
    if (element.closest("details:not([open])")) continue;
    await draw(element);
    await new Promise((resolve) => setTimeout(resolve));
  }
  document.body.dataset.drawn = "";
}

// Zooming. The populations share one axis, and move together.

let wanted = null;

function show(view, start, length) {
  const [first, last] = view.signal("extent");
  length = Math.min(length, last - first);
  start = Math.min(Math.max(start, first), last - length);
  if (!wanted) {
    requestAnimationFrame(() => {
      for (const each of genomeViews) each.signal("shown", wanted).runAsync();
      wanted = null;
    });
  }
  wanted = [start, start + length];
}

function addZoom(genome, element, view, padding) {
  genomeViews.push(view);
  const shown = () => wanted ?? view.signal("shown");
  const share = (event) =>
    (event.clientX - element.getBoundingClientRect().left - padding.left) / view.width();
  const zoom = (factor, anchor) => {
    const [start, end] = shown();
    const [first, last] = view.signal("extent");
    const least = 5 * view.signal("row_size");
    const length = Math.min(Math.max((end - start) * factor, least), last - first);
    show(view, start + anchor * (end - start - length), length);
  };
  for (const button of genome.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => zoom(Number(button.dataset.zoom), 0.5));
  }
  element.addEventListener("dblclick", (event) => zoom(0.3, share(event)));
  element.addEventListener("wheel", (event) => {
    // A bare wheel scrolls the page. A pinch on a touchpad arrives with ctrlKey set.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(Math.max(-50, Math.min(event.deltaY, 50)) / 120), share(event));
  }, { passive: false });

  let grip = null;
  element.addEventListener("pointerdown", (event) => {
    grip = { at: share(event), shown: shown() };
  });
  window.addEventListener("pointermove", (event) => {
    if (!grip) return;
    const [start, end] = grip.shown;
    show(view, start + (grip.at - share(event)) * (end - start), end - start);
  });
  for (const ending of ["pointerup", "pointercancel"]) {
    window.addEventListener(ending, () => { grip = null; });
  }
  view.addEventListener("click", (_, item) => {
    const identifier = `region-${genome.dataset.population}-${item?.datum?.rank}`;
    if (document.getElementById(identifier)) goTo(identifier);
  });

  const contigs = view.data("all_contigs");
  const menu = genome.querySelector("select");
  menu.hidden = contigs.length < 2;
  const choices = new DocumentFragment();
  contigs.forEach((contig, index) => choices.append(new Option(contig.name, index)));
  menu.append(choices);
  menu.addEventListener("change", () => {
    const contig = contigs[menu.value];
    if (contig) show(view, contig.x, contig.x2 - contig.x);
    menu.value = "";
  });
}

// Going to a region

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
  const link = event.target.closest("a[href^='#region-']") ?? row?.querySelector("a");
  // Selecting a row's coordinates to copy them is not a wish to leave it.
  if (link && getSelection().isCollapsed) goTo(link.hash.slice(1));
});
window.addEventListener("hashchange", () => reveal(location.hash.slice(1)));

// Sorting. A cell sorts by its data-value if it has one, and unknown values always come last.

function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const collator = new Intl.Collator("en", { numeric: true });
  const rows = [...table.tBodies[0].rows].sort((left, right) => {
    const cells = [left, right].map((row) => row.cells[heading.cellIndex]);
    if (!("value" in cells[0].dataset)) {
      return direction * collator.compare(cells[0].textContent, cells[1].textContent);
    }
    const [first, second] = cells.map((cell) => Number(cell.dataset.value));
    return Number.isNaN(first) - Number.isNaN(second) || direction * (first - second) || 0;
  });
  table.tBodies[0].append(...rows);
}

for (const heading of document.querySelectorAll(".sortable th")) {
  heading.addEventListener("click", () => sortBy(heading));
}

reveal(location.hash.slice(1));
drawOpenFigures();
