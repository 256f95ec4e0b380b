// The host's clock, which starts at the same moment in every run. A reading is an open value.

const { floor, max } = Math;
// 2025-01-01T00:00:00Z.
const timeOrigin = 1735689600000;
// Clocks are coarse, and by them a timer can seem this many milliseconds early.
const COARSENESS = 2;
const TIMERS_RECALLED = 64;

// Counts readings, and the setting and firing of timers.
let moment = 0;

function reading(kind, convert) {
  realm.uses("clock");
  const value = convert(realm.host("read_clock"));
  return realm.open(kind, value, {
    reading: { clock: kind, moment: ++moment, scale: 1, offset: 0 },
  });
}

// The timers and waits that began after some reading, in the order in which they ended.
const fired = { __proto__: null, length: 0 };

// Call the result whenever the timer fires. An interval may catch up after a late tick, so each
// tick counts from the start.
function noteTimer(delay) {
  if (!moment || !(delay > COARSENESS)) return undefined;
  const set = ++moment;
  let least = 0;
  return () => noteSpan(set, ++moment, (least += delay - COARSENESS));
}

const noteSpan = (set, end, least) => (fired[fired.length++] = { set, fired: end, least });

// A busy-wait has seen this long pass between two readings.
const noteWait = (from, to, least) => noteSpan(from + 0.5, to - 0.5, max(0, least - COARSENESS));

// The longest chain of timers that ran from start to finish between two moments.
function leastBetween(earlier, later) {
  // A run with footprints stands for others, in which other timers fire in between.
  if (realm.runtime.notes) return 0;
  const first = max(0, fired.length - TIMERS_RECALLED);
  const longest = { __proto__: null };
  let best = 0;
  for (let i = first; i < fired.length && fired[i].fired < later; i++) {
    let before = i - 1;
    while (before >= first && fired[before].fired > fired[i].set) before--;
    if (fired[i].set > earlier) best = max(best, (longest[before] ?? 0) + fired[i].least);
    longest[i] = best;
  }
  return best;
}

return (realm.clock = {
  timeOrigin,
  reading,
  read: () => reading("time", (now) => now),
  readDate: () => reading("date", (now) => floor(timeOrigin + now)),
  nextMoment: () => ++moment,
  noteTimer,
  noteWait,
  leastBetween,
});
