import * as Plot from '@observablehq/plot';
import { DOMParser } from 'linkedom';
import { expect, it } from 'vitest';
import { expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import {
  byGroup,
  COLORS,
  groupColors,
  PALETTE,
  renderFigure,
  renderSvg,
  thinLine,
  thinPoints,
} from './node.ts';

const scatter = (groups, label = 'x') => ({
  title: label,
  x: { label },
  color: groupColors(groups, label),
  marks: [Plot.dot(groups, { x: (_, i) => i, y: (_, i) => i, fill: byGroup(groups), stroke: COLORS.paper })],
});
const parse = (text) => new DOMParser().parseFromString(text, 'image/svg+xml');

it("keeps users' text as text", () => {
  const name = '<img src=x onerror=alert(1)> & "\u0001';
  const text = renderSvg({ title: name, subtitle: name, panels: [scatter([name], name)] });
  expect(text).not.toMatch(/<img|& /);
  expect(text).not.toContain('\u0001');
  expect(parse(text).querySelector('text').textContent).toBe(name.replace('\u0001', '\ufffd'));
});

it('does not paint with labels that look like colours', () => {
  const dots = parse(renderSvg({ panels: [scatter(['red', 'url(#a)'])] })).querySelectorAll('circle');
  expect(Array.from(dots, (dot) => dot.getAttribute('fill'))).toEqual(PALETTE.slice(0, 2));
});

it('draws a legend that panels share once', () => {
  const svg = parse(renderSvg({ panels: [scatter(['a', 'b']), scatter(['a', 'b'])] }));
  const labels = svg.querySelectorAll('[aria-label=legend] text');
  expect(Array.from(labels, (label) => label.textContent)).toEqual(['x', 'a', 'b']);
});

it("paints halos in the theme's background", () => {
  const svg = parse(renderSvg({ panels: [scatter(['a'])] }, { theme: 'dark' }));
  const paper = svg.querySelector('rect').getAttribute('fill');
  expect(svg.querySelector('[aria-label=dot]').getAttribute('stroke')).toBe(paper);
});

it('asks for a document where there is none', () => {
  expectRefusal(() => renderFigure({ panels: [] }), 'invalid-option', /document/);
});

it('keeps outliers and peaks when it thins', () => {
  const [x, y] = [samples.normal(50_000), samples.farOutlier(50_000, 2)];
  for (const rows of [thinPoints(x, y, 1000), thinLine(y, 1000)]) {
    expect(rows).toContain(3);
    expect(rows.length).toBeGreaterThan(600);
    expect(rows.length).toBeLessThan(1100);
  }
});
