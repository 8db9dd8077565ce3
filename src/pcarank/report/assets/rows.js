"use strict";

const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const UNACCENTED = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };

// Without case, accents and punctuation, so that "cote d'ivoire" finds Côte d’Ivoire.
function folded(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{P}ʼ`]+/gu, "")
    .replace(/[ßæœøłđı]/g, (letter) => UNACCENTED[letter]);
}

// The first `count` in order. Sorting all of 100,000 names would take a second.
function leading(rows, count, compare) {
  if (8 * count >= rows.length) return rows.slice().sort(compare).slice(0, count);
  const kept = [];
  let last;
  // In strides, since rows that come in reverse order would each displace the last.
  for (let start = 0; start < 97; start++) {
    for (let place = start; place < rows.length; place += 97) {
      if (last !== undefined && compare(rows[place], last) > 0) continue;
      if (kept.push(rows[place]) === 2 * count) {
        kept.sort(compare).length = count;
        last = kept[count - 1];
      }
    }
  }
  return kept.sort(compare).slice(0, count);
}

// A table's cells as text, by column. Rows are their numbers in it.
class Rows {
  constructor(columns, isText) {
    this.columns = columns;
    this.isText = isText;
    this.all = columns[0].map((_, row) => row);
    const texts = columns.filter((_, place) => isText[place]);
    const lines = this.all.map((row) => `\t${texts.map((cells) => cells[row]).join("\t")}\t`);
    this.keys = folded(lines.join("\n")).replaceAll(" ", "").split("\n");
  }

  // Those with a cell that is the query itself, and the others that hold all its words.
  find(query) {
    // Chinese has no spaces, so 广东2024 is two words.
    const words = folded(query).match(/[!-~]+|[^!-~\s]+/g);
    if (!words) return [[], this.all];
    const found = this.all.filter((row) => words.every((word) => this.keys[row].includes(word)));
    const escaped = words.map((word) => word.replace(/[$+^|]/g, "\\$&"));
    const whole = new RegExp(`\t${escaped.join("\t?")}\t`);
    const groups = [[], []];
    for (const row of found) groups[whole.test(this.keys[row]) ? 0 : 1].push(row);
    return groups;
  }

  // Empty cells go last in either direction, and ties keep their order.
  comparison(place, sign) {
    const cells = this.columns[place];
    let compare = (a, b) => collator.compare(cells[a], cells[b]);
    if (!this.isText[place]) {
      const amounts = cells.map((text) => parseFloat(text.replaceAll("−", "-")));
      compare = (a, b) => amounts[a] - amounts[b];
    }
    return (a, b) => (cells[a] && cells[b] ? sign * compare(a, b) : !cells[a] - !cells[b]) || a - b;
  }
}

async function columnsIn(data) {
  let json = data.textContent;
  if (data.dataset.gzip) {
    const packed = atob(data.dataset.gzip);
    const bytes = new Uint8Array(packed.length).map((_, place) => packed.charCodeAt(place));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    json = await new Response(stream).text();
  }
  data.remove();
  return JSON.parse(json).map((column) => column.split("\n"));
}
