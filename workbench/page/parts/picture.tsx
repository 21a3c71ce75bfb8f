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
    const element = frame.current as HTMLDivElement;
    // The plots escape the users' text.
    element.innerHTML = svg ?? '';
    element.firstElementChild?.setAttribute('aria-label', label);
  }, [svg]);
  useLayoutEffect(() => {
    const root = frame.current?.firstElementChild;
    if (root) onDrawn?.(root);
  });
  return <div class="picture" ref={frame} />;
}
