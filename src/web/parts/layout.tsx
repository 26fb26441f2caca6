import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import type { Tone } from '../../report/document.ts';
import type { Loading } from './hooks.ts';
import { Term } from './term.tsx';
import { ThemeSwitch } from './theme.tsx';

const LOOKS = { plain: 'button', primary: 'button primary', link: 'link' };

interface Props {
  readonly look?: keyof typeof LOOKS;
  /** For a screen reader, where the words on it do not say enough. */
  readonly label?: string;
  readonly disabled?: boolean;
  /** Without it, the button submits its form. */
  readonly onClick?: () => void;
  readonly children: ComponentChildren;
}

export function Button({ look = 'plain', label, ...rest }: Props) {
  return <button type={rest.onClick ? 'button' : 'submit'} class={LOOKS[look]} aria-label={label} {...rest} />;
}

interface Parent {
  readonly children?: ComponentChildren;
}

/** The title of the nearest card or section. */
export const Heading = createContext('table');

export function Card({ title, note, half, children }: Parent & { title?: string; note?: string; half?: boolean }) {
  const outer = useContext(Heading);
  return (
    <div class={half ? 'card half' : 'card'}>
      {title && (
        <h3>
          <Term name={title} />
        </h3>
      )}
      {note && <p class="note">{note}</p>}
      <Heading value={title ?? outer}>{children}</Heading>
    </div>
  );
}

export function Callout({ tone, title, children }: Parent & { tone: Tone; title?: string }) {
  return (
    <div class={`callout ${tone}`} role={tone === 'bad' ? 'alert' : 'note'}>
      {title && <strong>{title}</strong>}
      {children}
    </div>
  );
}

export function Bullets({ items }: { items: readonly string[] }) {
  if (items.length === 1) return <p>{items[0]}</p>;
  return (
    <ul>
      {items.map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}

export function Leaks({ leaks }: { leaks: readonly string[] }) {
  if (leaks.length === 0) return null;
  return (
    <div class="callout leaks" role="alert">
      <strong>Leaks the future. No trader could have had a result that rests on this:</strong>
      <Bullets items={leaks} />
    </div>
  );
}

export function Empty({ children }: Parent) {
  return <p class="empty">{children}</p>;
}

export function Waiting({ children }: Parent) {
  return (
    <p class="empty loading" role="status">
      {children}
    </p>
  );
}

export function Loaded<Value>({
  from,
  children,
}: {
  from: Loading<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  if (from.error !== undefined) return <Callout tone="bad">{from.error}</Callout>;
  if (from.value !== undefined) return <>{children(from.value)}</>;
  return <Waiting>Loading…</Waiting>;
}

export function PageSection({
  id,
  title,
  text,
  children,
}: Parent & { id?: string; title: string; text?: ComponentChildren }) {
  return (
    <section id={id} aria-label={title}>
      <h2>{title}</h2>
      {text && <p class="intro">{text}</p>}
      <div class="grid">
        <Heading value={title}>{children}</Heading>
      </div>
    </section>
  );
}

export function PageTitle({ title, text, children }: Parent & { title: string; text?: string }) {
  useEffect(() => {
    document.title = `${title} · treecast`;
    return () => {
      document.title = 'treecast';
    };
  }, [title]);
  return (
    <div class="page-title">
      <div>
        <h1>{title}</h1>
        {text && <p class="intro">{text}</p>}
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

interface Link {
  readonly href: string;
  readonly title: string;
  readonly isCurrent?: boolean;
}

export function Links({ links, label, look }: { links: readonly Link[]; label: string; look: 'menu' | 'tabs' }) {
  return (
    <nav class={look} aria-label={label}>
      {links.map(({ href, title, isCurrent }) => (
        <a key={href} href={href} aria-current={isCurrent ? 'page' : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}

export function Page({ links, children }: Parent & { links: readonly Link[] }) {
  return (
    <>
      <header class="top">
        <div>
          <span class="brand">
            <svg viewBox="0 0 24 24" width="24" height="24" aria-hidden="true">
              <rect width="24" height="24" rx="6" />
              <path d="M5 12h4l4-5h6M9 12l4 5h6M13 7l3 5h3" />
            </svg>
            <span>treecast</span>
          </span>
          <Links links={links} label="Main" look="menu" />
          <ThemeSwitch />
        </div>
      </header>
      <main tabIndex={-1}>{children}</main>
      <footer>
        <p>A test on past prices is no promise of profit, and nothing here is investment advice.</p>
        <p>
          Price charts by TradingView Lightweight Charts™, © TradingView, Inc.,{' '}
          <a href="https://www.tradingview.com/" rel="noreferrer">
            tradingview.com
          </a>
        </p>
      </footer>
    </>
  );
}

interface ChoiceProps<Name> {
  readonly label: string;
  readonly names: readonly Name[];
  readonly isOn: (name: Name) => boolean;
  readonly onPress: (name: Name) => void;
}

export function Toggles<Name extends string>({ label, names, isOn, onPress }: ChoiceProps<Name>) {
  return (
    <fieldset class="toggles" aria-label={label}>
      {names.map((name) => (
        <button key={name} type="button" aria-pressed={isOn(name)} onClick={() => onPress(name)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}
