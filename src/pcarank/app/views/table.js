export default {
  template: `
    <section class="table">
      <div class="table-bar">
        <div class="caption"><b v-if="number">{{ number }}</b> {{ caption }}</div>
        <input v-if="searchable" type="search" v-model="typed" :placeholder="words.search"
          :aria-label="words.search">
        <button class="link" @click="$emit('take')">{{ words[copying] }}</button>
      </div>
      <div class="scroll" ref="scroll" tabindex="0">
        <table :aria-label="caption">
          <thead>
            <tr v-if="groups.length">
              <td v-if="action"></td>
              <th v-for="[group, span] in groups" :colspan="span" :class="{ group }">{{ group }}</th>
            </tr>
            <tr>
              <td v-if="action"></td>
              <th v-for="([heading, numeric], column) in headings" scope="col" :class="{ numeric }"
                :aria-sort="sorted[0] === column ? (sorted[1] ? 'descending' : 'ascending') : null">
                <button @click="$emit('order', column)">{{ heading }}</button>
              </th>
              <td v-if="bars"></td>
            </tr>
          </thead>
          <tbody>
            <template v-for="(row, line) in rows" :key="row.place">
              <tr v-if="row.remark && row.remark !== rows[line - 1]?.remark" class="remark">
                <td :colspan="headings.length + 1"><div>{{ row.remark }}</div></td>
              </tr>
              <tr :class="{ struck: row.remark, pickable: clickable }" :title="row.remark"
                :tabindex="clickable ? (line ? -1 : 0) : null" @click="pick(row)"
                @keydown.enter.self.prevent="pick(row)"
                @keydown.down.self.prevent="$event.target.nextElementSibling?.focus()"
                @keydown.up.self.prevent="$event.target.previousElementSibling?.focus()">
                <td v-if="action" class="action">
                  <button class="link" @click="$emit('pick', row.place)">
                    {{ action[row.remark ? 1 : 0] }}
                  </button>
                </td>
                <td v-for="([text, strong], column) in row.cells"
                  :class="{ numeric: headings[column][1], strong, blank: !text }"><span>{{ text }}</span></td>
                <td v-if="bars" class="bar"><span :class="{ negative: bars[line] < 0 }"
                  :style="{ width: 50 * Math.abs(bars[line]) + '%' }"></span></td>
              </tr>
            </template>
          </tbody>
        </table>
      </div>
      <div v-if="status" class="pager">
        <span role="status">{{ status }}</span>
        <template v-if="page[1]">
          <button class="link" :disabled="!page[0]" @click="$emit('turn', page[0] - 1)">
            {{ words.previous }}
          </button>
          <button class="link" :disabled="page[0] === page[1]" @click="$emit('turn', page[0] + 1)">
            {{ words.next }}
          </button>
        </template>
      </div>
    </section>`,
  props: [
    ...["number", "caption", "groups", "headings", "rows", "bars", "words", "status"],
    ...["searchable", "pickable", "action", "query", "sorted", "page"],
  ],
  emits: ["find", "order", "turn", "take", "pick"],
  data() {
    return { typed: this.query, copying: "copy" };
  },
  computed: {
    clickable() {
      return this.pickable && !this.action;
    },
  },
  watch: {
    // v-model holds back text that an input method is still composing.
    typed(text) {
      this.$emit("find", text);
    },
    rows() {
      this.$refs.scroll.scrollTop = 0;
    },
  },
  methods: {
    pick(row) {
      if (this.clickable && getSelection().isCollapsed) this.$emit("pick", row.place);
    },
    async copy(text, html) {
      const kinds = Object.entries({ "text/plain": text, ...(html && { "text/html": html }) });
      const blobs = kinds.map(([type, content]) => [type, new Blob([content], { type })]);
      try {
        await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
        this.copying = "copied";
      } catch {
        this.copying = "not_copied";
      }
      setTimeout(() => (this.copying = "copy"), 3000);
    },
  },
};
