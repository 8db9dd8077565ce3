const PAGE_ROWS = 100;

// Every cell is one of the browser's own controls, so input methods and keys work as anywhere.
const Cell = {
  template: `
    <select v-if="heading.choices" :value="text" @change="$emit('commit', $event.target.value)">
      <option v-if="heading.optional || !text" value=""></option>
      <option v-for="(label, key) in heading.choices" :value="key">
        {{ key === text && why ? why : label }}
      </option>
    </select>
    <input v-else :value="typing ?? text" autocomplete="off" @input="typing = $event.target.value"
      @change="commit" @blur="typing = null">`,
  props: ["heading", "text", "why"],
  emits: ["commit"],
  data: () => ({ typing: null }),
  methods: {
    commit(event) {
      this.$emit("commit", event.target.value);
      this.typing = null;
    },
  },
};

export default {
  components: { Cell },
  template: `
    <div class="editor">
      <div class="scroll" @keydown="move">
        <table :aria-label="words.columns">
          <thead>
            <tr>
              <th class="name"><div>
                <input type="checkbox" :aria-label="words.select_all" :checked="allSelected"
                  @change="select(allSelected ? [] : found.map((row) => row.name))">
                <input type="search" v-model="filter" :placeholder="words.find_columns"
                  :aria-label="words.find_columns">
              </div></th>
              <th v-for="heading in headings" scope="col" :class="heading.kind">
                {{ heading.label }}
              </th>
              <th scope="col" class="gaps">{{ words.gaps }}</th>
            </tr>
            <tr class="bulk" :class="{ idle: !chosen.length }">
              <th class="name" scope="row">
                {{ chosen.length ? words.selected.replace("#", chosen.length) : words.select_some }}
              </th>
              <td v-for="heading in headings" :class="heading.kind">
                <Cell :heading="heading" :text="sent[heading.key] ?? ''" :disabled="!chosen.length"
                  :aria-label="words.for_selected + heading.label" :data-key="heading.key"
                  @commit="(text) => fill(heading.key, text)" />
              </td>
              <td></td>
            </tr>
          </thead>
          <tbody>
            <tr v-for="row in shown" :key="row.name" :data-name="row.name"
              :class="[row.mark, { selected: selected.has(row.name), unused: row.unused }]">
              <th class="name" scope="row" :title="[row.name, row.label, row.examples].filter(Boolean).join('\\n')"><div>
                <input type="checkbox" :aria-label="row.name" :checked="selected.has(row.name)"
                  @click="pick(row.name, $event.shiftKey, true)">
                <span @click="pick(row.name, $event.shiftKey, $event.ctrlKey || $event.metaKey)">
                  {{ row.name }} <small v-if="row.label">{{ row.label }}</small>
                </span>
              </div></th>
              <td v-for="heading in headings" :class="heading.kind">
                <Cell v-if="heading.key in row.cells" :heading="heading" :data-key="heading.key"
                  :text="sent[heading.key + ' ' + row.name] ?? row.cells[heading.key]"
                  :why="heading.key === 'role' && row.why" :title="heading.key === 'role' ? row.why : null"
                  :aria-label="row.name + ': ' + heading.label"
                  @commit="(text) => edit(row.name, heading.key, text)" />
              </td>
              <td class="gaps">{{ row.gaps || "" }}</td>
            </tr>
          </tbody>
        </table>
        <button v-if="shown.length < found.length" class="link" @click="limit *= 2">
          {{ words.more_rows }}
        </button>
      </div>
    </div>`,
  props: ["headings", "rows", "words", "revision"],
  emits: ["fill", "block"],
  // `sent` holds what was typed until the server has answered.
  data: () => ({ selected: new Set(), anchor: null, filter: "", limit: PAGE_ROWS, sent: {} }),
  computed: {
    found() {
      const text = this.filter.trim().toLowerCase();
      return this.rows.filter((row) => `${row.name} ${row.label ?? ""}`.toLowerCase().includes(text));
    },
    shown() {
      return this.found.slice(0, this.limit);
    },
    chosen() {
      return this.found.map((row) => row.name).filter((name) => this.selected.has(name));
    },
    allSelected() {
      return this.chosen.length > 0 && this.chosen.length === this.found.length;
    },
  },
  watch: {
    revision() {
      this.sent = {};
    },
  },
  // A browser sends a paste on a list to the document, not to the list.
  mounted() {
    document.addEventListener("paste", this.paste);
  },
  unmounted() {
    document.removeEventListener("paste", this.paste);
  },
  methods: {
    select(names) {
      this.selected = new Set(names);
    },
    pick(name, isRange, isAdded) {
      const names = this.found.map((row) => row.name);
      const ends = [names.indexOf(this.anchor), names.indexOf(name)].sort((a, b) => a - b);
      if (isRange && ends[0] >= 0) {
        this.select([...this.selected, ...names.slice(ends[0], ends[1] + 1)]);
      } else if (!isAdded) this.select([name]);
      else if (!this.selected.delete(name)) this.selected.add(name);
      this.anchor = name;
    },
    edit(name, key, text) {
      this.sent[`${key} ${name}`] = text;
      this.$emit("fill", { names: [name], key, text });
    },
    fill(key, text) {
      this.sent[key] = text;
      this.$emit("fill", { names: this.chosen, key, text });
    },
    move(event) {
      const { target, key } = event;
      const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[key];
      if (!step || event.isComposing || target.tagName !== "INPUT") return;
      const kind = target.dataset.key ? `[data-key="${target.dataset.key}"]` : "[type=checkbox]";
      const controls = [...this.$el.querySelectorAll(`tbody ${kind}`)];
      const next = controls.includes(target) && controls[controls.indexOf(target) + step];
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.select();
      if (event.shiftKey && !target.dataset.key) this.pick(next.ariaLabel, true);
    },
    paste(event) {
      const target = document.activeElement;
      if (!this.$el.contains(target) || target.type === "search") return;
      const text = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
      const isBlock = /[\t\n]/.test(text);
      if (!isBlock && target.type === "text") return;
      event.preventDefault();
      const keys = this.headings.map((heading) => heading.key);
      const key = target.dataset.key ?? "direction";
      const name = target.closest("tr")?.dataset.name;
      if (!isBlock) return name ? this.edit(name, key, text) : this.fill(key, text);
      const all = this.found.map((row) => row.name);
      const fromTop = this.chosen.length ? this.chosen : all;
      const names = name ? all.slice(all.indexOf(name)) : fromTop;
      this.$emit("block", { names, keys: keys.slice(keys.indexOf(key)), text });
    },
  },
};
