// What the tests of both browsers measure in a report's page.
window.probes = {
  ranking: () => [...document.querySelectorAll(".table")].find((section) =>
    /^(Table \d+ Scores and ranks|表 \d+ 综合得分及排名)/.test(section.querySelector(".caption").textContent)),

  names: () => [...probes.ranking().querySelectorAll(".scroll tbody tr")].map((row) => row.cells[0].textContent),

  isReady: () => !probes.ranking().querySelector("[type=search]").hidden,

  search(query) {
    const box = probes.ranking().querySelector("[type=search]");
    box.value = query;
    box.dispatchEvent(new Event("input"));
  },

  sort: (column) => probes.ranking().querySelector(`th[data-column="${column}"]`).click(),

  // On a phone: what sticks out, and the smallest factor by which a figure is scaled.
  phone: () => ({
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    clipped: [...document.querySelectorAll(".equation div")].filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.textContent),
    scale: Math.min(...[...document.images].map((image) => image.parentNode.scrollWidth / image.naturalWidth)),
  }),
};
