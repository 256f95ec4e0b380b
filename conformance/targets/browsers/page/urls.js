// Maps URLs on other hosts to the same paths on the harness server, and back.
(class Urls {
  #originals = { __proto__: null };
  #count = 0;
  #origin;

  constructor(origin) {
    this.#origin = origin;
  }

  toLocal(text) {
    if (!URL.canParse(text, this.#origin)) return text;
    const url = new URL(text, this.#origin);
    const isRemote = url.protocol === "http:" || url.protocol === "https:";
    if (!isRemote || url.origin === this.#origin || url.username) return text;
    url.hash = "";
    return this.standIn(`${this.#origin}${url.pathname}?elsewhere=${this.#count++}`, url.href);
  }

  standIn(local, original) {
    this.#originals[local] = original;
    return local;
  }

  toOriginal(text) {
    return this.#originals[text] ?? text;
  }
});
