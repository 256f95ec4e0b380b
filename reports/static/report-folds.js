// A list of rows that open. A row's content is built when it first does.

class Folds {
  static NONE = "-";
  #list;
  #items = new WeakMap();
  #recorded = "";

  /** `record` is told which rows are open, as a text for `show`, whenever a user changes that. */
  constructor(list, record) {
    this.#list = list;
    const toggled = ({ target }) => {
      this.#fill(target);
      const open = this.#open();
      if (open !== this.#recorded) record((this.#recorded = open));
    };
    list.addEventListener("toggle", toggled, { capture: true });
  }

  /** An item has `key`, `summary`, `content()`, and `isOpen` for when `open` is not given. */
  show(items, open) {
    const keys = open?.split(",");
    const rows = items.map((item) => {
      const row = element("details.fold", element("summary", item.summary));
      row.open = keys ? keys.includes(item.key) : Boolean(item.isOpen);
      this.#items.set(row, item);
      return row;
    });
    this.#list.replaceChildren(...rows);
    this.#list.hidden = !rows.length;
    for (const row of rows) this.#fill(row);
    this.#recorded = this.#open();
  }

  /** Puts the focus on the row of this number, from 0. */
  focus(number) {
    this.#list.children[number]?.firstChild.focus();
  }

  #fill(row) {
    if (!row.open || row.childElementCount > 1) return;
    row.append(...this.#items.get(row).content());
    detail.scrollToWrongLines(row);
  }

  #open() {
    const rows = [...this.#list.children].filter((row) => row.open);
    return rows.map((row) => this.#items.get(row).key).join(",") || Folds.NONE;
  }
}
