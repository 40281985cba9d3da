"use strict";

// Saving a figure or a table from the page.

function saveButtons(name, makers) {
  const stem = name.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 120);
  const buttons = Object.entries(makers).map(([ending, make]) => {
    const format = ending.toUpperCase();
    const onclick = async () => {
      const href = URL.createObjectURL(await make());
      create("a", { href, download: `${stem}.${ending}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    const ariaLabel = `Save ${name} as ${format}`;
    return create("button", { type: "button", onclick, ariaLabel }, `Save ${format}`);
  });
  return create("div", { className: "save" }, ...buttons);
}

// A figure is drawn anew, with its title and at the width of a printed page, whatever the screen's.
// zoomed: a view whose stretch and cursor it takes.
function offerFigure(parent, element, zoomed) {
  const drawn = (picture) => async () => {
    const { view, finalize } = await vegaEmbed(create("div"), specificationOf(element), {
      logLevel: ERRORS_ONLY,
    });
    for (const name of zoomed ? ["shown", "chosen", "sought"] : []) {
      view.signal(name, zoomed.signal(name));
    }
    const blob = await picture(view);
    finalize();
    return blob;
  };
  const svg = drawn(async (view) => new Blob([await view.toSVG()], { type: "image/svg+xml" }));
  const png = drawn(async (view) => {
    const canvas = await view.toCanvas(3);
    return new Promise((resolve) => canvas.toBlob(resolve));
  });
  parent.append(saveButtons(element.dataset.name, { svg, png }));
}

function offerTable(table) {
  const tsv = () => new Blob([asTsv([...table.rows])], { type: "text/tab-separated-values" });
  (table.closest(".scroll") ?? table).after(saveButtons(table.dataset.name, { tsv }));
}
