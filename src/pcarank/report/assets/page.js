"use strict";

const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

function enliven(section) {
  const body = section.querySelector("tbody");
  const original = [...body.rows];
  const headers = section.querySelectorAll("th[data-column]");
  const search = section.querySelector("input");

  function sort(header) {
    const before = header.getAttribute("aria-sort");
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    if (before === "descending") {
      body.replaceChildren(...original);
      return;
    }
    const sign = before ? -1 : 1;
    header.setAttribute("aria-sort", before ? "descending" : "ascending");
    const amount = (text) => parseFloat(text.replaceAll("−", "-"));
    const compare = header.matches(".text") ? collator.compare : (a, b) => amount(a) - amount(b);
    const keyed = original
      .filter((row) => !row.matches(".cut"))
      .map((row) => [row.cells[header.dataset.column].textContent, row]);
    // Empty cells go last in either direction.
    keyed.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
    body.replaceChildren(...keyed.map(([, row]) => row));
  }

  function filter() {
    const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const row of original) {
      const names = [...row.querySelectorAll(".text")].map((cell) => cell.textContent);
      const text = names.join(" ").toLowerCase();
      row.hidden = !wanted.every((word) => text.includes(word));
    }
    section.querySelector(".no-match").hidden = original.some((row) => !row.hidden);
  }

  for (const header of headers) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sort(header));
  }
  if (search) {
    search.hidden = false;
    search.addEventListener("input", filter);
  }
}

document.querySelectorAll(".sortable").forEach(enliven);
