// Paper does not scroll. A table too wide for it continues in parts, each with the rows' labels.

const PAPER_WIDTH = 650;

function withColumns(table, kept, count) {
  const copy = table.cloneNode(true);
  const headers = [...copy.querySelectorAll("th[data-column]")];
  const grouped = headers.filter((header) => header.parentNode.rowIndex > 0);
  for (const group of copy.querySelectorAll("th.group")) {
    const members = grouped.splice(0, group.colSpan);
    const left = members.filter((header) => kept.has(+header.dataset.column)).length;
    if (left) group.colSpan = left;
    else group.remove();
  }
  headers.filter((header) => !kept.has(+header.dataset.column)).forEach((header) => header.remove());
  for (const row of [...copy.tBodies[0].rows]) {
    // A row lacks only leading cells, which merged ones above it cover.
    const cells = [...row.cells];
    cells.filter((_, place) => !kept.has(count - cells.length + place)).forEach((cell) => cell.remove());
  }
  return copy;
}

function setForPaper(section, table) {
  const paper = document.createElement("div");
  paper.className = "paper measured";
  paper.append(table);
  section.querySelector(".scroll").after(paper);
  const widths = [];
  for (const header of table.querySelectorAll("th[data-column]")) {
    widths[header.dataset.column] = header.getBoundingClientRect().width;
  }
  const labels = [...widths.keys()].slice(0, section.dataset.labels);
  const room = PAPER_WIDTH - labels.reduce((sum, place) => sum + widths[place], 0);
  const parts = [];
  for (let place = labels.length, used = Infinity; place < widths.length; place++) {
    if ((used += widths[place]) > room) {
      parts.push(new Set(labels));
      used = widths[place];
    }
    parts.at(-1).add(place);
  }
  if (parts.length > 1) table.remove();
  for (const [number, kept] of parts.length > 1 ? parts.entries() : []) {
    const part = withColumns(table, kept, widths.length);
    if (number) {
      part.createCaption().textContent = section.dataset.continued;
      // Above its diagonal, a triangular matrix has nothing to show.
      for (const row of section.matches(".merged, .sortable") ? [] : [...part.tBodies[0].rows]) {
        if ([...row.cells].slice(labels.length).every((cell) => !cell.textContent)) row.remove();
      }
    }
    paper.append(part);
  }
  paper.classList.remove("measured");
}

function whilePrinting(prepare, restore) {
  const printing = matchMedia("print");
  let isPrepared = false;
  function follow(isPrinting) {
    if (isPrinting !== isPrepared) (isPrinting ? prepare : restore)();
    isPrepared = isPrinting;
  }
  addEventListener("beforeprint", () => follow(true));
  addEventListener("afterprint", () => follow(printing.matches));
  printing.addEventListener("change", () => follow(printing.matches));
  follow(printing.matches);
}
