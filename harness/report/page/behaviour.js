// Sorts, filters and highlights. It only ever moves text, and never parses any as HTML.
"use strict";

const KEYWORDS =
  "and|as|assert|break|case|class|continue|def|del|elif|else|except|False|finally|for|from|" +
  "global|if|import|in|is|lambda|match|None|nonlocal|not|or|pass|raise|return|True|try|while|" +
  "with|yield";
const TOKEN = new RegExp(
  String.raw`(?<comment>#.*)|(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|` +
    String.raw`(?<keyword>\b(?:${KEYWORDS})\b)|(?<number>\b\d[\w.]*)|\w+|.`,
  "gsu",
);

function highlight(line) {
  const parts = [...line.textContent.matchAll(TOKEN)].map((match) => {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    if (!kind) return match[0];
    return Object.assign(document.createElement("span"), { className: kind, textContent: match[0] });
  });
  line.replaceChildren(...parts);
}

function sortBy(table, heading) {
  const isAscending = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
  const key = (finding) => finding.rows[0].cells[heading.cellIndex].textContent;
  const order = (a, b) => key(a).localeCompare(key(b), "en", { numeric: heading.cellIndex > 0 });
  table.append(...[...table.tBodies].sort((a, b) => (isAscending ? order(a, b) : order(b, a))));
}

function filter(table, controls) {
  const words = controls.querySelector("input").value.toLowerCase().split(/\s+/);
  const choices = [...controls.querySelectorAll("select")].filter((select) => select.value);
  let shown = 0;
  for (const finding of table.tBodies) {
    const text = finding.textContent.toLowerCase();
    finding.hidden =
      !words.every((word) => text.includes(word)) ||
      !choices.every((select) => finding.dataset[select.name] === select.value);
    shown += !finding.hidden;
  }
  controls.querySelector("output").value = `${shown} of ${table.tBodies.length}`;
}

document.querySelectorAll("ol.code li").forEach(highlight);
for (const table of document.querySelectorAll("table.findings")) {
  const controls = table.previousElementSibling;
  const findings = [...table.tBodies];
  for (const select of controls.querySelectorAll("select")) {
    const values = new Set(findings.map((finding) => finding.dataset[select.name]));
    select.append(...[...values].sort().map((value) => new Option(value)));
  }
  controls.addEventListener("input", () => filter(table, controls));
  filter(table, controls);
  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener("click", () => sortBy(table, heading));
  }
  for (const finding of findings) {
    finding.rows[0].addEventListener("click", () => finding.classList.toggle("open"));
  }
}
