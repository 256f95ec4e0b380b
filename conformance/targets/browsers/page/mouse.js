// Steers the driver's real clicks to the elements that a program names.
"use strict";

/**
 * A program has no layout to speak of: its elements may be empty, or covered by their children.
 * So the chosen element is stretched over the frame, by a style sheet that is not a node.
 */
class Mouse {
  static #clicks = 0;
  #window;
  #sheet;
  #selector = null;
  #landed = null;

  constructor(frameWindow) {
    this.#window = frameWindow;
    this.#sheet = new frameWindow.CSSStyleSheet();
    frameWindow.document.adoptedStyleSheets = [this.#sheet];
    frameWindow.addEventListener("click", (event) => this.#see(event), true);
  }

  /** Gives the point to click, or null if nothing matches the selector. */
  aim(selector) {
    const element = this.#find(selector);
    if (!element) return null;
    this.#selector = selector;
    this.#landed = null;
    const matches = Document.prototype.querySelectorAll.call(
      this.#window.document,
      selector,
    ).length;
    const chosen = `:is(${matches === 1 ? selector : Mouse.#pathTo(element)})`;
    this.#sheet.replaceSync(`
      * {
        pointer-events: none !important;
        user-select: none !important;
        -webkit-user-select: none !important;
      }
      :has(${chosen}) {
        display: block !important;
      }
      ${chosen} {
        position: fixed !important;
        inset: 0 !important;
        display: block !important;
        width: 100% !important;
        height: 100% !important;
        pointer-events: auto !important;
        visibility: visible !important;
      }`);
    element.getBoundingClientRect();
    // Two clicks on one spot would be a double click.
    return [20 + (Mouse.#clicks++ % 12) * 30, 100];
  }

  /** "hit" or "miss" once the click has come, and null before. */
  get landed() {
    return this.#landed;
  }

  #find(selector) {
    return Document.prototype.querySelector.call(this.#window.document, selector);
  }

  #see(event) {
    if (!event.isTrusted || this.#landed) return;
    this.#landed = event.target === this.#find(this.#selector) ? "hit" : "miss";
    if (this.#landed === "miss") {
      // The program changed the page while the click was on its way. It must not see this one.
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  }

  static #pathTo(element) {
    const parent = element.parentElement;
    if (!parent) return ":root";
    return `${Mouse.#pathTo(parent)} > :nth-child(${[...parent.children].indexOf(element) + 1})`;
  }
}
