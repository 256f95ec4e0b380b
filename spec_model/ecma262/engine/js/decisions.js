// Tells the host which way each condition goes, once in each portion of fuel. See oracle/endless.py.

const lastTold = { __proto__: null };

realm.runtime.decide = (site, value) => {
  const key = value ? site : -site;
  if (lastTold[key] !== realm.portions) realm.send("decided", site, !!value);
  lastTold[key] = realm.portions;
  return value;
};
