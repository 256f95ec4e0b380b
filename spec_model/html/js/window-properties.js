// Properties of the window whose names scripts also give to variables of their own. A global `var`
// does not replace one: it is that property.

const { global, accessor, replaceable, uses } = realm;

const fixed = (value) => () => (uses("platform-globals"), value);
const itself = () => (uses("top-level-page"), global);

let status;
accessor(
  "status",
  () => status ?? fixed("")(),
  (value) => {
    if (typeof (realm.factsOf(value)?.value ?? value) !== "string") uses("platform-globals");
    status = realm.runtime.text?.(value) ?? `${value}`;
  },
);
accessor("closed", fixed(false), undefined);
accessor("top", itself, undefined);
replaceable("length", fixed(0));
replaceable("parent", itself);
replaceable("frames", itself);
