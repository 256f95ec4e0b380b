// A function body. Gives each visible text with less contrast than WCAG's 4.5:1, and its ratio.

const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** The luminance of colours that are painted over each other, the first at the bottom. */
function luminance(colours) {
  for (const colour of ["white", ...colours]) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => linear(v / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function ratio(node, pseudo) {
  const backgrounds = [];
  const style = getComputedStyle(node, pseudo);
  let opacity = pseudo ? style.opacity : 1;
  for (let each = node; each; each = each.parentElement) {
    backgrounds.unshift(getComputedStyle(each).backgroundColor);
    opacity *= getComputedStyle(each).opacity;
  }
  const ink = `color-mix(in srgb, ${style.color} ${opacity * 100}%, transparent)`;
  const both = [luminance(backgrounds), luminance([...backgrounds, ink])].map(
    (each) => each + 0.05,
  );
  return Math.max(...both) / Math.min(...both);
}

const weak = new Set();
for (const node of document.body.querySelectorAll("*")) {
  if (!node.checkVisibility()) continue;
  const hasText = [...node.childNodes].some((child) => child.data?.trim());
  const pseudos = [
    ...(hasText || node.matches("select") ? [null] : []),
    ...(getComputedStyle(node, "::before").content === "none" ? [] : ["::before"]),
    ...(node.placeholder ? ["::placeholder"] : []),
  ];
  for (const pseudo of pseudos) {
    const found = ratio(node, pseudo);
    if (found < 4.5)
      weak.add(`${node.localName}.${node.className}${pseudo ?? ""} ${found.toFixed(2)}`);
  }
}
return [...weak];
