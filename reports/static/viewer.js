// The trace viewer: keeps the view in the address, and moves it by buttons, keys and the clock.

whenPresent("viewer", () => {
  const PLAY_MS = 900;
  const trace = JSON.parse(byId("trace").textContent);
  if (!trace.orders.length) return;
  const viewer = byId("viewer");
  const showOrders = orderPicker(trace, jump);
  /** The `order`, the `step`, and the order that it is set `against`. Each counts from 0. */
  let view = {};
  let steps, showLoops, showProgram, showDeck, player;

  function show({ order, step = 0, against = trace.orders[order].nearest }) {
    if (order !== view.order) {
      steps = expand(trace, trace.orders[order]);
      showLoops = loopPanels(steps);
      showProgram = programPanels(trace.orders[order], steps);
      showDeck = deckPanels(trace, trace.orders[order], steps);
    }
    if (order !== view.order || against !== view.against) showOrders({ order, against }, steps);
    step = Math.min(step, steps.length - 1);
    view = { order, step, against };
    // What differs after a fold was not done by one step.
    const before = steps[steps[step].action.kind === "fold" ? step : Math.max(0, step - 1)];
    showDeck(step);
    showProgram(step, before);
    showLoops(steps[step], before);
    if (step === steps.length - 1) pause();
  }

  // The address.

  function showAddress(state) {
    const index = (text, end) =>
      /^\d+$/.test(text) && text >= 1 && text <= end ? text - 1 : undefined;
    const order = index(state.order, trace.orders.length) ?? trace.first;
    const against = index(state.against, trace.orders.length);
    pause();
    show({
      order,
      step: index(state.step, Infinity),
      against: against === order ? undefined : against,
    });
    if (state.order || state.step) bringIntoView();
  }

  function stateOf({ order, step, against }) {
    const isUsual = against === trace.orders[order].nearest;
    return { order: order + 1, step: step + 1, against: !isUsual && against + 1 };
  }

  /** A change that Back undoes. Another order starts from its beginning. */
  function jump(change) {
    pause();
    show("order" in change ? change : { ...view, ...change });
    address.push(stateOf(view));
    if ("step" in change) bringIntoView();
  }

  function stepTo(step) {
    show({ ...view, step });
    address.replace(stateOf(view));
  }

  function move(unit, by) {
    stepTo(nextStop(steps, view.step, unit, by));
    if (isDeckBelow()) bringIntoView();
  }

  const deck = viewer.querySelector(".deck");
  const isDeckBelow = () => getComputedStyle(deck).bottom === "0px";

  /** Scrolls down until the program and the console show, but never away from the queues. */
  function bringIntoView() {
    const edges = (node) => node.getBoundingClientRect();
    const room = innerHeight - (isDeckBelow() ? deck.offsetHeight : 0);
    const { top } = edges(isDeckBelow() ? byId("program") : deck);
    if (top > 0 && edges(byId("console")).bottom > room) scrollBy({ top, behavior: "instant" });
  }

  // Playing.

  function pause() {
    clearInterval(player);
    player = null;
    byId("play").textContent = "Play";
  }

  function playOrPause() {
    if (player) return pause();
    if (view.step === steps.length - 1) stepTo(0);
    player = setInterval(() => stepTo(nextStop(steps, view.step, "change", 1)), PLAY_MS);
    byId("play").textContent = "Pause";
    move("change", 1);
  }

  // Keys and buttons.

  function onKey(event) {
    const { key, shiftKey, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("[type=search], select")) return;
    if (target.matches(".code") && target.scrollWidth > target.clientWidth) return;
    const by = shiftKey ? -1 : 1;
    const orders = trace.orders.length;
    // Home and End keep their meaning on a page that has more than the viewer.
    const ends = viewer.contains(target) || !viewer.nextElementSibling;
    const action = {
      arrowright: () => move(shiftKey ? "step" : "change", 1),
      arrowleft: () => move(shiftKey ? "step" : "change", -1),
      home: ends && (() => move("end", -1)),
      end: ends && (() => move("end", 1)),
      t: () => move("task", by),
      l: () => move("line", by),
      o: () => jump({ order: (view.order + by + orders) % orders }),
      p: playOrPause,
    }[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    if (action !== playOrPause) pause();
    action();
  }

  for (const button of viewer.querySelectorAll("[data-move]")) {
    button.addEventListener("click", () => {
      pause();
      move(button.dataset.move, Number(button.dataset.by));
    });
  }
  byId("play").addEventListener("click", playOrPause);
  byId("slider").addEventListener("input", ({ target }) => {
    pause();
    stepTo(Number(target.value));
  });
  document.addEventListener("keydown", onKey);
  address.follow(showAddress);
});
