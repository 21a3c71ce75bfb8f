export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
export const FONT_SIZE = 11;

/** Adds an SVG element to `parent`. Text goes in as a text node, never as markup. */
export function append(
  parent: Element,
  name: string,
  attributes: Record<string, string | number> = {},
  text?: string,
): Element {
  const element = parent.ownerDocument.createElementNS(SVG_NAMESPACE, name);
  setAttributes(element, attributes);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

export function setAttributes(element: Element, attributes: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

/** A generous guess in pixels, since nothing can measure text outside a browser. */
export function textWidth(text: string, size = FONT_SIZE): number {
  return text.length * size * 0.6;
}

/** The text, cut short with an ellipsis if it is wider than `width`. */
export function fitText(text: string, width: number, size = FONT_SIZE): string {
  const most = Math.floor(width / textWidth('x', size));
  return text.length <= most ? text : `${[...text].slice(0, most - 1).join('')}…`;
}

/** The text broken at spaces into lines no wider than `width`. */
export function wrapText(text: string, width: number, size: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(fitText(word, width, size));
  }
  return lines;
}
