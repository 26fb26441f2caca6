import { useState } from 'preact/hooks';
import { useEvent } from './hooks.ts';

const STORAGE_KEY = 'treecast-theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const root = document.documentElement;

/** A page opened from a file, or in a sandbox, may be denied storage. The choice then lasts until it closes. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

withStorage((storage) => {
  root.dataset.theme = storage.getItem(STORAGE_KEY) ?? '';
});

const currentTheme = () => root.dataset.theme || (systemIsDark.matches ? 'dark' : 'light');

export function useTheme(): string {
  const [theme, setTheme] = useState(currentTheme);
  const update = () => setTheme(currentTheme());
  useEvent(systemIsDark, 'change', update);
  useEvent(root, 'theme', update);
  return theme;
}

/** A colour of the style sheet, resolved for a canvas. */
export function themeColor(name: string): string {
  const probe = root.appendChild(document.createElement('i'));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export function ThemeSwitch() {
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  const choose = () => {
    root.dataset.theme = other;
    withStorage((storage) => storage.setItem(STORAGE_KEY, other));
    root.dispatchEvent(new Event('theme'));
  };
  return (
    <button type="button" class="icon-button" onClick={choose} aria-label={`Use the ${other} theme`}>
      <svg viewBox="0 0 20 20" width="18" height="18" aria-hidden="true">
        <circle cx="10" cy="10" r="7.2" fill="none" stroke="currentColor" stroke-width="1.6" />
        <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
      </svg>
    </button>
  );
}
