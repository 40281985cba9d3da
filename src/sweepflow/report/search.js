"use strict";

// Looking up a gene, a variant or a position. A match has a title, and a place as in BED.

const MOST_CHOICES = 12;
const WINDOWS_SHOWN = 40;
const found = document.getElementById("found");
const grouped = (number) => number.toLocaleString("en");
const placeOf = ({ chrom, start, end }) =>
  `${chrom}:${grouped(start + 1)}${end > start + 1 ? `–${grouped(end)}` : ""}`;
const chance = (value) => (value > 0.99 ? "> 0.99" : value >= 0.01 ? value.toFixed(2) : "< 0.01");
let lookup = null;

async function unpackLookup() {
  const packed = atob(document.getElementById("lookup").textContent);
  const bytes = new Blob([Uint8Array.from(packed, (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function genesWhere(test) {
  return lookup.genes.flatMap(([name, id, description, chrom, start, end], gene) =>
    test(name.toLowerCase(), id.toLowerCase(), description.toLowerCase())
      ? [{ title: name, note: description, chrom, start, end, gene }]
      : []);
}

function variantsCalled(text) {
  const rows = lookup.populations.flatMap(({ variants }) =>
    variants.filter(([id]) => id !== "." && id.toLowerCase().split(";").includes(text)));
  const matches = rows.map(([title, chrom, end]) => ({ title, chrom, start: end - 1, end }));
  return [...new Map(matches.map((match) => [placeOf(match), match])).values()];
}

// Such as chr2:136,608,646, 2:136.6Mb, 2 1000-2000 or chr2. With one contig, its name may go.
function placesWritten(text) {
  const contigs = genomePlots[0].view.data("all_contigs");
  const bare = (name) => name.toLowerCase().replace(/^chr/, "");
  const named = (name) =>
    contigs.find((each) => each.name.toLowerCase() === name) ??
    contigs.find((each) => bare(each.name) === bare(name));
  const whole = named(text);
  if (whole) {
    const [start, end] = [whole.x - whole.offset, whole.x2 - whole.offset];
    return [{ title: whole.name, chrom: whole.name, start, end }];
  }
  const number = String.raw`(\d[\d,_]*(?:\.\d+)?(?:e\d+)?) ?([km]?)(?:bp?)?`;
  const pattern = new RegExp(`^(?:(\\S+?)[: ]+)?${number}(?: ?(?:[-–]|\\.\\.) ?${number})?$`);
  const [, name, first, firstUnit, last = first, lastUnit = firstUnit] = pattern.exec(text) ?? [];
  const contig = name ? named(name) : contigs.length === 1 && contigs[0];
  if (!first || !contig) return [];
  const base = (digits, unit) =>
    Math.max(Math.round(digits.replace(/[,_]/g, "") * ({ k: 1e3, m: 1e6 }[unit] ?? 1)), 1);
  const ends = [base(first, firstUnit || lastUnit), base(last, lastUnit)];
  return [{ title: "", chrom: contig.name, start: Math.min(...ends) - 1, end: Math.max(...ends) }];
}

// One population's row: its most sweep-like window there, and what it says of a gene or a variant.
function evidenceOf(match, index, x, x2) {
  const { view } = genomePlots[index];
  const { name, variants, probabilities } = lookup.populations[index];
  const within = (data) => view.data(data).filter((row) => row.x < x2 && row.x2 > x);
  const windows = within("all_windows").sort((a, b) => b.evidence - a.evidence);
  const row = { Population: name };
  if (!windows.length) {
    return { ...row, Result: `not scanned: ${within("all_unscanned")[0]?.reason ?? "no data"}` };
  }
  const best = windows.find(({ result }) => result) ?? windows[0];
  const href = `#region-${index + 1}-${best.result}`;
  const result = view.signal("results")[best.result];
  row.Result = document.querySelector(href) ? create("a", { href }, result) : result;
  if ("q" in best) row["q-value"] = best.q.toPrecision(2);
  row["Evidence (log odds)"] = best.evidence;
  if (probabilities && "gene" in match) {
    row["Chance that a sweep's site is in the gene"] = chance(probabilities[match.gene] ?? 0);
  }
  const variant = match.end === match.start + 1 &&
    variants.find(([, chrom, position]) => position === match.end && chrom === match.chrom);
  if (variant) {
    const [, , , region, rank, probability, held] = variant;
    row["As the favoured variant"] = `rank ${grouped(rank)} in region ${region}, probability ` +
      `${chance(probability)}, ${held ? "in" : "outside"} the credible set`;
  }
  return row;
}

function report(...children) {
  found.replaceChildren(...children);
  found.hidden = false;
  found.scrollIntoView();
}

async function visit(match) {
  const heading = create("h4", {}, `${match.title} ${placeOf(match)}`.trim());
  const note = match.note ? [create("p", {}, match.note)] : [];
  const contig = genomePlots[0].view.data("all_contigs").find(({ name }) => name === match.chrom);
  const x = contig && Math.max(contig.offset + match.start, contig.x);
  const x2 = contig && Math.min(contig.offset + match.end, contig.x2);
  if (!contig || x >= x2) {
    return report(heading, ...note, create("p", {}, "It lies outside the sequence that was read."));
  }
  const rows = genomePlots.map((_, index) => evidenceOf(match, index, x, x2));
  const titles = [...new Set(rows.flatMap(Object.keys))];
  const line = (tag, cells) => create("tr", {}, ...cells.map((cell) => create(tag, {}, cell)));
  const table = create("table", {},
    create("thead", {}, line("th", titles)),
    create("tbody", {}, ...rows.map((row) => line("td", titles.map((at) => row[at] ?? "–")))));
  table.dataset.name = heading.textContent;
  report(heading, ...note, create("div", { className: "scroll" }, table));
  offerTable(table);

  const widest = Math.max(...genomePlots.map(({ view }) => view.signal("row_size")));
  const length = clamp(WINDOWS_SHOWN * widest, x2 - x, contig.x2 - contig.x);
  const middle = (x + x2) / 2;
  await Promise.all(genomePlots.map((plot) => plot.point(middle, match.title)));
  await show(clamp(middle - length / 2, contig.x, contig.x2 - length), length);
}

async function search(typed) {
  const text = typed.trim().replace(/\s+/g, " ").toLowerCase();
  if (!text) return;
  lookup ??= await unpackLookup();
  for (const chart of document.querySelectorAll(".genome .chart")) await draw(chart);
  const matches = [
    () => [...genesWhere((name, id) => name === text || id === text), ...variantsCalled(text)],
    () => placesWritten(text),
    () => genesWhere((...texts) => texts.some((each) => each.includes(text))),
  ].reduce((earlier, attempt) => (earlier.length ? earlier : attempt()), []);
  if (matches.length === 1) return visit(matches[0]);
  if (!matches.length) {
    const contig = genomePlots[0].view.data("all_contigs")[0];
    const example = `${contig.name}:${grouped(Math.round((contig.x + contig.x2) / 2 - contig.offset))}`;
    return report(
      create("h4", {}, `Nothing matches “${typed.trim()}”`),
      create("p", {}, `Write a position like ${example}. A variant's ID is known only if it ` +
        "was ranked in a region; for any other, give its position." +
        (lookup.genes.length ? "" : " To look up genes, run again with --genes.")));
  }
  const choices = matches.slice(0, MOST_CHOICES).map((match) =>
    create("li", {}, create("button", { type: "button", onclick: () => visit(match) },
      `${match.title} ${placeOf(match)}`), ` ${match.note ?? ""}`));
  const more = matches.length > MOST_CHOICES ? "; these are the first" : "";
  report(create("h4", {}, `${grouped(matches.length)} matches${more}`), create("ul", {}, ...choices));
}

document.querySelector("[role=search]").addEventListener("submit", (event) => {
  event.preventDefault();
  search(document.getElementById("query").value);
});
