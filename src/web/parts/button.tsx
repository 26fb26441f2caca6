import type { ComponentChildren } from 'preact';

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
