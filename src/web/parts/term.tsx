import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { meaningOf } from '../../report/glossary.ts';
import { useEvent } from './hooks.ts';

const TIP_WIDTH = 280;
const MARGIN = 8;

interface Props {
  readonly name: string;
  /** Default: the glossary's. */
  readonly help?: string;
  /** Makes the term a button that does this too. */
  readonly onClick?: () => void;
}

/** The tip is fixed, so that no scrolling table clips it. */
function ActiveTerm({ name, help, onClick }: Props) {
  const [anchor, setAnchor] = useState<Element>();
  const [, redraw] = useState(0);
  const id = useId();
  useEvent(window, 'scroll', () => anchor && redraw(scrollY));

  const show = ({ currentTarget }: Event) => setAnchor(currentTarget as Element);
  const hide = () => setAnchor(undefined);
  const box = help ? anchor?.getBoundingClientRect() : undefined;
  const tip = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (!box || !tip.current) return;
    const { offsetHeight, style } = tip.current;
    const fitsBelow = box.bottom + offsetHeight + 2 * MARGIN <= innerHeight;
    style.top = `${fitsBelow ? box.bottom + MARGIN : Math.max(MARGIN, box.top - MARGIN - offsetHeight)}px`;
  });
  return (
    <button
      type="button"
      class="term"
      aria-describedby={box && id}
      onClick={onClick ?? show}
      onMouseEnter={show}
      onFocus={show}
      onMouseLeave={hide}
      onBlur={hide}
      onKeyDown={({ key }) => key === 'Escape' && hide()}
    >
      <span class={help && 'explained'}>{name}</span>

      {box && (
        <span
          id={id}
          role="tooltip"
          aria-hidden="true"
          ref={tip}
          style={{
            left: `${Math.max(MARGIN, Math.min(box.left, innerWidth - TIP_WIDTH - 3 * MARGIN))}px`,
            maxWidth: `${TIP_WIDTH}px`,
          }}
        >
          {help}
        </span>
      )}
    </button>
  );
}

/** A word that explains itself on hover, focus or touch, if there is anything to say of it. */
export function Term({ name, help = meaningOf(name), onClick }: Props) {
  return help || onClick ? <ActiveTerm name={name} help={help} onClick={onClick} /> : name;
}
