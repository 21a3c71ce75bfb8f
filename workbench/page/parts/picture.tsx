import { useLayoutEffect, useRef } from 'preact/hooks';

/** Shows the text of an SVG figure. `onDrawn` may add to its elements. */
export function Picture({
  svg,
  label,
  onDrawn,
}: {
  label: string;
  svg: string | undefined;
  onDrawn?(svg: Element): void;
}) {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Parsed as XML, in which the users' text was escaped.
    const root = svg && new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
    if (root) root.ariaLabel = label;
    frame.current?.replaceChildren(root ?? '');
  }, [svg]);
  useLayoutEffect(() => {
    const root = frame.current?.firstElementChild;
    if (root) onDrawn?.(root);
  });
  return <div class="picture" ref={frame} />;
}
