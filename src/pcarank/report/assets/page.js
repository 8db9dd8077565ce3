const MOST_PRINTED = 2000;
const ALWAYS_FITS = 3;

// Lets a table be searched, sorted and paged. Gives what redraws it, for the screen or for paper.
async function enliven(section) {
  const body = section.querySelector("tbody");
  const headers = [...section.querySelectorAll("th[data-column]")];
  headers.sort((a, b) => a.dataset.column - b.dataset.column);
  const [search, pager, status, data] = ["[type=search]", ".pager", ".status", ".data"].map(
    (selector) => section.querySelector(selector),
  );
  const model = body.rows[0].cloneNode(true);
  const inPage = () => headers.map((_, k) => [...body.rows].map((row) => row.cells[k].textContent));
  const rows = new Rows(data ? await columnsIn(data) : inPage(), headers.map((h) => h.matches(".text")));
  const pageNumber = pager?.querySelector("input");
  const pageRows = pager ? +pager.dataset.rows : rows.all.length;
  let page = 0;
  let compare = null;

  function line(row) {
    const copy = model.cloneNode(true);
    rows.columns.forEach((cells, k) => {
      (copy.cells[k].firstElementChild ?? copy.cells[k]).textContent = cells[row];
    });
    return copy;
  }

  function show(isForPaper = false) {
    const query = search?.value.trim() ?? "";
    const groups = rows.find(query);
    const total = groups[0].length + groups[1].length;
    const lastPage = Math.max(0, Math.ceil(total / pageRows) - 1);
    page = Math.min(Math.max(page, 0), lastPage);
    const first = isForPaper && total <= MOST_PRINTED ? 0 : page * pageRows;
    const end = Math.min(total, first + (isForPaper && total <= MOST_PRINTED ? total : pageRows));
    const [exact, others] = groups.map((group) => (compare ? leading(group, end, compare) : group));
    body.replaceChildren(...exact.concat(others).slice(first, end).map(line));
    section.querySelector(".scroll").scrollTop = 0;
    if (!search) return;
    const fields = { first: Math.min(first + 1, total), last: end, total, all: rows.all.length, query };
    const sentences = [query && status.dataset.found, end - first < total && status.dataset.shown];
    status.textContent = sentences.filter(Boolean).join(" ")
      .replace(/{(\w+)}/g, (_, field) => fields[field].toLocaleString("en"));
    section.querySelector(".no-match").hidden = total > 0;
    if (!pager) return;
    pager.hidden = !lastPage;
    Object.assign(pageNumber, { value: page + 1, max: lastPage + 1 });
    pager.firstChild.disabled = !page;
    pager.lastChild.disabled = page === lastPage;
  }

  function turnTo(wanted) {
    page = wanted;
    show();
  }

  function sort(header, place) {
    const before = header.getAttribute("aria-sort");
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    compare = before === "descending" ? null : rows.comparison(place, before ? -1 : 1);
    if (compare) header.setAttribute("aria-sort", before ? "descending" : "ascending");
    turnTo(0);
  }

  for (const [place, header] of headers.entries()) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sort(header, place));
  }
  for (const button of pager?.querySelectorAll("button") ?? []) {
    button.addEventListener("click", () => turnTo(page + +button.dataset.step));
  }
  pageNumber?.addEventListener("change", () => turnTo(Math.floor(pageNumber.value) - 1));
  if (search) {
    search.hidden = false;
    search.addEventListener("input", () => turnTo(0));
    // After Back, a browser puts the query into the box again, and tells no one.
    addEventListener("pageshow", () => setTimeout(() => search.value && show()));
    if (pager || search.value) show();
  }
  return show;
}

const sections = [...document.querySelectorAll(".table")];
Promise.all(sections.map((section) => section.matches(".sortable") && enliven(section))).then((shows) =>
  whilePrinting(
    () => sections.forEach((section, place) => {
      if (shows[place]) shows[place](true);
      const table = section.querySelector("table");
      if (table.querySelectorAll("th[data-column]").length > ALWAYS_FITS) {
        setForPaper(section, table.cloneNode(true));
      }
    }),
    () => {
      document.querySelectorAll(".paper").forEach((paper) => paper.remove());
      shows.forEach((show) => show && show());
    },
  ),
);
