"use strict";

// Choosing a place in a figure, and moving along the genome: by mouse, touch or keyboard.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function fillReadout(readout, { title, ...values } = {}) {
  const lines = Object.entries(values).filter(([, value]) => value !== null);
  readout.replaceChildren(
    ...(title ? [create("b", {}, title)] : []),
    ...lines.map(([name, value]) => create("span", {}, `${name}: ${value} `)),
  );
}

// A touch has no hover, so a click or a tap writes out what a hover would show.
function addReadout(parent, view) {
  const readout = create("p", { className: "readout", ariaLive: "polite" });
  parent.append(readout);
  view.addEventListener("click", (_, item) => fillReadout(readout, item?.tooltip));
  return readout;
}

// The cursor of a figure along the chromosome, which the arrow keys move.
function addCursor(element, view, readout) {
  const plot = { element, view };
  plot.share = (clientX) =>
    (clientX - element.getBoundingClientRect().left - view.padding().left) / view.width();
  plot.read = () => {
    const x = view.signal("chosen");
    const items = [...view.data("values"), ...view.data("reasons")];
    fillReadout(readout, items.find(({ datum }) => datum.x <= x && x < datum.x2)?.tooltip);
  };
  plot.point = (x, name = "") => view.signal("chosen", x).signal("sought", name).runAsync();
  // Without a cursor, it is the best candidate in view that the reader is likely to be after.
  plot.focus = () => {
    const [start, end] = view.signal("shown");
    const inView = (x) => x !== null && start <= x && x <= end;
    const peaks = [...view.data("markers")].sort((a, b) => a.rank - b.rank).map(({ at }) => at);
    return [view.signal("chosen"), ...peaks].find(inView) ?? (start + end) / 2;
  };

  element.tabIndex = 0;
  element.role = "application";
  // On a canvas, Vega knows what is clicked only from the last hover, and a tap has had none.
  element.addEventListener("mousedown", ({ target, clientX, clientY }) => {
    target.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
  }, { capture: true });
  element.addEventListener("click", (event) => {
    const [start, end] = view.signal("shown");
    plot.point(start + clamp(plot.share(event.clientX), 0, 1) * (end - start));
  });
  element.addEventListener("keydown", async (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [start, end] = view.signal("shown");
    const [first, last] = view.signal("extent");
    const bar = view.signal("bar_size");
    const far = plot.follow && !event.shiftKey;
    const step = direction * (far ? Math.max((end - start) / 10, bar) : bar);
    const x = clamp(plot.focus() + step, first, last - 1);
    await plot.point(x);
    if (far || x < start || x > end) await plot.follow?.(step);
    plot.read();
  });
  return plot;
}

// The populations share one axis, and move together.

const genomePlots = [];
let wanted = null;
let showing = null;

function show(start, length) {
  const [first, last] = genomePlots[0].view.signal("extent");
  length = Math.min(length, last - first);
  start = clamp(start, first, last - length);
  if (!wanted) {
    showing = new Promise(requestAnimationFrame).then(() => {
      const runs = genomePlots.map(({ view }) => view.signal("shown", wanted).runAsync());
      wanted = null;
      return Promise.all(runs);
    });
  }
  wanted = [start, start + length];
  return showing;
}

function addZoom(genome, plot) {
  const { element, view, share } = plot;
  genomePlots.push(plot);
  const shown = () => wanted ?? view.signal("shown");
  const lengthAfter = (factor, [start, end]) =>
    Math.max((end - start) * factor, 5 * view.signal("row_size"));
  // The place at this share of the width stays where it is.
  const zoomAt = (factor, anchor) => {
    const [start, end] = shown();
    const length = lengthAfter(factor, shown());
    show(start + anchor * (end - start - length), length);
  };
  const zoomToFocus = (factor) => {
    const length = lengthAfter(factor, shown());
    show(plot.focus() - length / 2, length);
  };
  plot.follow = (step) => show(shown()[0] + step, shown()[1] - shown()[0]);

  for (const button of genome.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => {
      const factor = Number(button.dataset.zoom);
      factor === Infinity ? show(0, Infinity) : zoomToFocus(factor);
    });
  }
  element.addEventListener("keydown", (event) => {
    const factor = { "+": 0.4, "=": 0.4, "-": 2.5 }[event.key];
    if (factor && !event.ctrlKey && !event.metaKey) zoomToFocus(factor);
  });
  element.addEventListener("dblclick", (event) => zoomAt(0.3, share(event.clientX)));
  element.addEventListener("wheel", (event) => {
    // A bare wheel scrolls the page. A pinch on a touchpad arrives with ctrlKey set.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomAt(Math.exp(clamp(event.deltaY, -50, 50) / 120), share(event.clientX));
  }, { passive: false });

  // Each pointer holds on to a place: one drags the axis, and two stretch it.
  const grips = new Map();
  element.addEventListener("pointerdown", (event) => {
    const [start, end] = shown();
    const at = share(event.clientX);
    grips.set(event.pointerId, { at, x: start + at * (end - start) });
  });
  window.addEventListener("pointermove", (event) => {
    if (!grips.has(event.pointerId)) return;
    grips.get(event.pointerId).at = share(event.clientX);
    const [one, other] = grips.values();
    const [start, end] = shown();
    const factor = other ? (one.x - other.x) / (one.at - other.at) / (end - start) : 1;
    if (!(factor > 0 && factor < Infinity)) return;
    const length = lengthAfter(factor, shown());
    show(one.x - one.at * length, length);
  });
  for (const ending of ["pointerup", "pointercancel"]) {
    window.addEventListener(ending, (event) => grips.delete(event.pointerId));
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
    if (contig) show(contig.x, contig.x2 - contig.x);
    menu.value = "";
  });
}
