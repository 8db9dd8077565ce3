// What only the browser can do: keep the settings, send files, and notice that the server is gone.
window.pcarank = {
  recall() {
    localStorage.secret ??= crypto.randomUUID();
    return [localStorage.secret, localStorage.study ?? null];
  },

  remember(study) {
    localStorage.study = study;
  },

  start({ key, limit, words }) {
    Object.assign(this, { key, limit, words });
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    const mark = (isOver) => document.body.classList.toggle("dragging", isOver);
    addEventListener("dragover", (event) => hasFiles(event) && (event.preventDefault(), mark(true)));
    addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
    addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      mark(false);
      this.send([...event.dataTransfer.files], "dropped");
    });
    this.watchServer();
  },

  choose(purpose) {
    this.chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    this.chooser.onchange = ({ target }) => this.send([...target.files], purpose);
    this.chooser.click();
  },

  async send(files, purpose) {
    const tell = (message) => Quasar.Notify.create({ message, type: "negative", timeout: 15000 });
    if (files.reduce((sum, file) => sum + file.size, 0) > this.limit) {
      return tell(this.words.too_large);
    }
    const list = JSON.stringify(files.map((file) => [file.name, file.size]));
    const request = { method: "POST", body: new Blob([list, "\n", ...files]) };
    document.body.classList.add("sending");
    const answer = await fetch(`/tabs/${this.key}/files/${purpose}`, request).catch(() => null);
    document.body.classList.remove("sending");
    if (!answer?.ok) tell(this.words.not_sent);
  },

  watchServer() {
    const notice = Object.assign(document.createElement("dialog"), { className: "gone" });
    notice.textContent = this.words.gone;
    notice.oncancel = (event) => event.preventDefault();
    document.body.append(notice);
    const look = async () => {
      const isAlive = await fetch("/alive").then(() => true, () => false);
      if (isAlive && notice.open) return location.reload();
      if (!isAlive && !notice.open) notice.showModal();
      setTimeout(look, 1500);
    };
    look();
  },

  reveal(anchor) {
    const found = document.getElementById(anchor);
    (found ?? document.querySelector(`[data-anchor="${anchor}"]`))?.scrollIntoView();
  },
};
