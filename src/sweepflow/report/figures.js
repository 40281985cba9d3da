"use strict";

// Drawing the figures.

const readJson = (identifier) => JSON.parse(document.getElementById(identifier).textContent);
const definitions = readJson("definitions");
const drawings = new Map();
const ERRORS_ONLY = 1;

// Strings among the children become text, and never markup.
function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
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
  // On the page, a small figure's caption stands for its title.
  const { title, ...specification } = specificationOf(element);
  const genome = element.closest(".genome");
  // The width of a Vega-Lite figure takes in its axes; that of a track figure leaves them out.
  const padding = specification.padding ?? { left: 0, right: 0 };
  const plotWidth = () => element.clientWidth - padding.left - padding.right;
  specification.width = plotWidth();
  // Vega would warn whenever the genome is zoomed to where a population has no windows.
  const options = genome ? { renderer: "canvas", logLevel: ERRORS_ONLY } : { renderer: "svg" };
  const { view } = await vegaEmbed(element, specification, { actions: false, ...options });
  Object.assign(element, { role: "img", ariaLabel: element.dataset.name });
  let width = element.clientWidth;
  new ResizeObserver(() => {
    if (element.clientWidth && element.clientWidth !== width) {
      width = element.clientWidth;
      view.width(plotWidth()).runAsync();
    }
  }).observe(element.parentElement);
  const below = create("div");
  element.after(below);
  const hasWindows = specification.signals?.some((signal) => signal.name === "chosen");
  const readout = addReadout(below, view);
  const plot = hasWindows ? addCursor(element, view, readout) : null;
  if (genome) addZoom(genome, plot);
  offerFigure(below, element, genome && view);
  if (hasWindows) element.after(readout);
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
