import { useLayoutEffect, useRef } from 'preact/hooks';

/** Shows the text of an SVG figure. */
export function Picture({ svg, label }: { label: string; svg: string | undefined }) {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    // The plots escape the users' text.
    element.innerHTML = svg ?? '';
    element.firstElementChild?.setAttribute('aria-label', label);
  }, [svg]);
  return <div class="picture" ref={frame} />;
}
