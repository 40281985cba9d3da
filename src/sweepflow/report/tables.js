"use strict";

// Tables: sorting them, and giving them as TSV.

// A cell sorts by its data-value if it has one, and unknown values always come last.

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

// A spreadsheet would run a name that starts like a formula, and join fields at a stray quote.
function field(text) {
  if (/^[=+\-@]/.test(text) && Number.isNaN(Number(text))) text = `'${text}`;
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

// A cell that shows several values has them all in its data-tsv.
function asTsv(rows) {
  const fields = (cell) =>
    cell.dataset.tsv?.split("\t") ?? cell.textContent.trim().replace(/\s+/g, " ");
  return rows.map((row) => `${[...row.cells].flatMap(fields).map(field).join("\t")}\n`).join("");
}

// A selection that spans cells is copied as whole rows, under the table's heading.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const table = [...document.querySelectorAll("table")].find((each) => range.intersectsNode(each));
  const cells = [...(table?.querySelectorAll("th, td") ?? [])].filter((cell) =>
    selection.containsNode(cell, true));
  const beyond = [...document.querySelectorAll("p, h2, h3, h4")].some((text) =>
    selection.containsNode(text));
  if (cells.length < 2 || beyond) return;
  const rows = new Set([table.rows[0], ...cells.map((cell) => cell.parentElement)]);
  event.clipboardData.setData("text/plain", asTsv([...rows]));
  event.preventDefault();
});
