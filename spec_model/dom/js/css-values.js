// The CSS values that every browser takes, and spells as they were written.

const AMOUNT = "(0|[1-9]\\d{0,3})(\\.\\d?[1-9])?";
const NUMBER = `(-(?!0(?!\\.)))?${AMOUNT}`;
const UNIT = "(px|%|em|rem|vh|vw)";
const SIZE = AMOUNT + UNIT;
const OFFSET = NUMBER + UNIT;
const BYTE = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const COLOR =
  "black|blue|brown|cyan|gold|gray|green|grey|lightblue|lightgreen|lime|magenta|navy|orange|pink|" +
  `purple|red|silver|teal|tomato|white|yellow|rgb\\(${BYTE}, ${BYTE}, ${BYTE}\\)`;
const TRANSFORM = `(translate[XY]\\(${OFFSET}\\)|rotate\\(${NUMBER}deg\\)|scale\\(${NUMBER}\\))`;
const SIDES = "(-top|-right|-bottom|-left)?";

// Each row has the names of some properties, and their values.
const ROWS = [
  ["(min-)?(width|height)", `${SIZE}|auto`],
  ["max-(width|height)", `${SIZE}|none`],
  [`top|right|bottom|left|margin${SIDES}`, `${OFFSET}|auto`],
  [`padding${SIDES}|font-size|border-radius`, SIZE],
  ["color|background-color|border-color", `${COLOR}|transparent`],
  ["background", COLOR],
  ["transform", `none|${TRANSFORM}( ${TRANSFORM})*`],
  ["opacity", "1|0(\\.\\d?[1-9])?"],
  ["z-index", "auto|0|-?[1-9]\\d{0,5}"],
  ["display", "none|block|inline|flex|grid|inline-(block|flex|grid)"],
  ["visibility", "visible|hidden"],
  ["overflow", "visible|hidden|scroll|auto"],
  ["position", "static|relative|absolute|fixed|sticky"],
  ["cursor", "auto|default|pointer|wait"],
  ["font-weight", "normal|bold|[1-9]00"],
  ["text-align", "left|right|center"],
  ["--[\\w-]+", `[a-z]+|${NUMBER}${UNIT}?`],
].map((row) => row.map((pattern) => new RegExp(`^(${pattern})$`)));

const isKnown = (name) => ROWS.some((row) => row[0].test(name));
const staysAsItIs = (name, value) => ROWS.some((row) => row[0].test(name) && row[1].test(value));

// Whether setting the one may set the other.
const covers = (one, other) =>
  one === "all" ||
  (one.startsWith("inset") && /^(top|right|bottom|left)$/.test(other)) ||
  (!one.startsWith("--") && other.startsWith(`${one}-`)) ||
  (one.startsWith("border-") && other.startsWith("border-")) ||
  one.replace(/^-?(webkit|moz)-/, "") === other;
const areRelated = (one, other) => one !== other && (covers(one, other) || covers(other, one));

return { isKnown, staysAsItIs, areRelated };
