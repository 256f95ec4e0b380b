// A page's state, kept in the URL's fragment as `#name=value&name=value`. It works from disk.

const address = (() => {
  const RETRY_MS = 500;
  let retry;

  /** The state, as strings by name. A plain anchor such as `#main` holds none. */
  function read() {
    const pairs = isAnchor() ? [] : new URLSearchParams(location.hash.slice(1));
    return Object.assign(Object.create(null), Object.fromEntries(pairs));
  }

  function isAnchor() {
    return location.hash !== "" && !location.hash.includes("=");
  }

  /** The fragment for a state, for a link. Values that are empty, null or false are left out. */
  function of(state) {
    const pairs = Object.entries(state).filter(([, value]) => value || value === 0);
    return `#${new URLSearchParams(pairs)}`.replaceAll("%2F", "/").replaceAll("%2C", ",");
  }

  function write(method, state) {
    clearTimeout(retry);
    const fragment = of(state).replace(/^#$/, "");
    if (fragment === location.hash) return;
    // Browsers drop or refuse changes that come too fast, as when a key is held down.
    retry = setTimeout(write, RETRY_MS, method, state);
    try {
      history[method](null, "", location.href.split("#")[0] + fragment);
    } catch {
      return;
    }
    if (fragment === location.hash) clearTimeout(retry);
  }

  /** Calls `show` with the state: now, and after Back, Forward or a link within the page. */
  function follow(show) {
    const update = () => isAnchor() || show(read());
    addEventListener("hashchange", () => {
      clearTimeout(retry);
      update();
    });
    // After Back, a browser puts old values in a page's controls, later than its scripts run.
    addEventListener("pageshow", () => {
      const [{ type } = {}] = performance.getEntriesByType("navigation");
      if (type !== "navigate") setTimeout(update);
    });
    show(read());
  }

  return {
    of,
    follow,
    /** Records a new view, which Back will leave. */
    push: (state) => write("pushState", state),
    /** Records a small change, such as a keystroke, with no entry in the history. */
    replace: (state) => write("replaceState", state),
  };
})();
