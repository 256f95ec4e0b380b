// A loop that does nothing but count is a delay, so its turns are skipped. See counted_loops.py.

const { isSafeInteger } = Number;
const { floor } = Math;

// From the bound, and then each variable's value and step, the counter's first: how many turns
// can be skipped. The last two are left for the loop's own condition.
function skip(args) {
  if (typeof args[0] !== "number" || typeof args[1] !== "number") return 0;
  const turns = floor((args[0] - args[1]) / args[2]) - 2;
  if (!(turns > 0)) return 0;
  for (let i = 1; i < args.length; i += 2) {
    if (!isSafeInteger(args[i]) || !isSafeInteger(args[i] + turns * args[i + 1])) return 0;
  }
  realm.send("_work", turns);
  return turns;
}

return { skip };
