// Ranks the book's entries for a query, which may be a question, a few words or a piece of code.

const searcher = (() => {
  const WEIGHTS = { title: 3, subject: 2, name: 1, text: 1, program: 0.6 };
  const FILLER = new Set(
    `a an and are be can do does for how i in is it my of on or the to versus vs what when
    which why will with not doesn don isn t working javascript js`.split(/\s+/),
  );

  /** What people type, and the words that the book's prose has for it. */
  const GLOSSARY = {
    settimeout: "timer",
    setinterval: "interval",
    setimmediate: "immediate",
    nexttick: "tick",
    requestanimationframe: "frame",
    raf: "frame requestAnimationFrame",
    requestidlecallback: "idle",
    queuemicrotask: "microtask",
    mutationobserver: "observer",
    postmessage: "message",
    addeventlistener: "listener",
    xhr: "XMLHttpRequest",
    synchronous: "once",
    macrotask: "task",
    render: "frame",
    paint: "frame rendering",
    0: "zero",
    chrome: "Chromium",
    edge: "Chromium",
    safari: "WebKit",
    bug: "departure",
    infinite: "endless long",
    block: "hold",
    starve: "hold",
  };

  /** Enough for "bubbles", "bubbled" and "bubbling" to meet. */
  function stem(word) {
    return word
      .toLowerCase()
      .replace(/(?<=..)ies$/, "y")
      .replace(/(?<=..[^su])s$/, "")
      .replace(/(?<=...)(ing|ed)$|(?<=..ct)ion$/, "")
      .replace(/(?<=...)e$/, "")
      .replace(/(?<=..)([^aeiou\d])\1$/, "$1");
  }

  const wordsOf = (text) => text.match(/\p{L}+|\p{N}+/gu) ?? [];
  const isFiller = (word) => FILLER.has(word.toLowerCase());
  const glossary = new Map(
    Object.entries(GLOSSARY).map(([word, others]) => [stem(word), wordsOf(others).map(stem)]),
  );

  /** Neighbouring words, as in `Promise.all`, and calls, as in `click(`. */
  function phrasesOf(text) {
    const stems = wordsOf(text)
      .filter((word) => !isFiller(word))
      .map(stem);
    const calls = text.match(/\p{L}+(?=\()/gu) ?? [];
    return [
      ...stems.slice(1).map((word, at) => `${stems[at]} ${word}`),
      ...calls.map((name) => `${stem(name)}(`),
    ];
  }

  /** For each term, how much it weighs in each entry that has it. */
  function indexOf(entries) {
    const index = new Map();
    entries.forEach((entry, at) => {
      for (const [field, weight] of Object.entries(WEIGHTS)) {
        const words = wordsOf(entry[field]);
        const humps = wordsOf(entry[field].replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "));
        const terms = new Set([...[...words, ...humps].map(stem), ...phrasesOf(entry[field])]);
        // A word says more about a short field.
        const share = weight / (1 + Math.log10(1 + words.length) / 2);
        for (const term of terms) {
          if (!index.has(term)) index.set(term, new Map());
          index.get(term).set(at, (index.get(term).get(at) ?? 0) + share);
        }
      }
    });
    return index;
  }

  /**
   * Takes entries with a text for each of WEIGHTS; `appeal` multiplies an entry's score. The search
   * gives their numbers, `ranked`, and the query's words that are `missing` from all.
   */
  return (entries) => {
    const index = indexOf(entries);

    /** Each entry's score for some terms, which each have a strength. */
    function scores(terms) {
      const best = new Map();
      for (const [term, strength] of terms) {
        for (const [at, weight] of index.get(term) ?? []) {
          best.set(at, (best.get(at) ?? 0) + weight * strength);
        }
      }
      const rarity = Math.log(2 + entries.length / best.size);
      return new Map([...best].map(([at, weight]) => [at, (rarity * weight) / (weight + 2)]));
    }

    function meanings(word) {
      const term = stem(word);
      const others = (glossary.get(term) ?? []).map((other) => [other, 0.7]);
      if (index.has(term) || others.length) return [[term, 1], ...others];
      // It may be half typed.
      const begun = [...index.keys()].filter((each) => !/[ (]/.test(each) && each.startsWith(term));
      return begun.map((each) => [each, 0.7]);
    }

    return (query) => {
      const all = [...new Set(wordsOf(query))];
      const words = all.every(isFiller) ? all : all.filter((word) => !isFiller(word));
      const found = words.map((word) => scores(meanings(word)));
      // In `element.click()`, the first word is likely the asker's own name for something.
      const owners = query.match(/(?<!\p{L})\p{Ll}+(?=\.\p{L})/gu) ?? [];
      const needed = found.filter((each, at) => each.size && !owners.includes(words[at]));
      const parts = [...found, ...phrasesOf(query).map((phrase) => scores([[phrase, 0.6]]))];
      const matches = [];
      entries.forEach(({ appeal }, at) => {
        const share = needed.filter((each) => each.has(at)).length / needed.length;
        const score = parts.reduce((sum, each) => sum + (each.get(at) ?? 0), 0);
        if (share > 0) matches.push({ at, share, score: score * share * appeal });
      });
      const most = Math.max(...matches.map(({ share }) => share));
      return {
        ranked: matches
          .filter(({ share }) => share === most || share > 0.5)
          .sort((one, other) => other.score - one.score)
          .map(({ at }) => at),
        missing: words.filter((word, at) => !found[at].size && !owners.includes(word)),
      };
    };
  };
})();
