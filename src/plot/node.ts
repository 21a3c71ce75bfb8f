/** @module kernelkit/plot */

import { DOMParser } from 'linkedom';
import type { Figure } from './figure.ts';
import { type RenderOptions, renderFigure } from './render.ts';
import { SVG_NAMESPACE } from './svg.ts';

export * from './index.ts';

/** Characters that XML 1.0 cannot hold, even escaped. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/**
 * Draws a figure as the text of an SVG file.
 *
 * @example writeFileSync('density.svg', renderSvg(figure))
 */
export function renderSvg(figure: Figure, options: Omit<RenderOptions, 'document'> = {}): string {
  // In an XML document, unlike an HTML one, linkedom escapes attribute values fully.
  const document = new DOMParser().parseFromString('<svg/>', 'image/svg+xml') as unknown as Document;
  const svg = renderFigure(figure, { ...options, document });
  svg.setAttribute('xmlns', SVG_NAMESPACE);
  return `${svg.outerHTML.replace(NOT_XML, '\ufffd')}\n`;
}
