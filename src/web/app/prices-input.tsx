import { useState } from 'preact/hooks';
import { counted } from '../../core/words.ts';
import type { Preflight, Upload } from '../../report/api-types.ts';
import { Button, Callout } from '../parts/layout.tsx';
import { get, post, useAction } from './api.ts';
import { type Prices, pricesOf } from './draft.ts';
import { labelOfFile, withFiles } from './file-list.ts';

const MAX_CHIPS = 8;

interface Props {
  readonly prices: Prices;
  readonly onChange: (changes: Partial<Prices>) => void;
}

export function TickerBox({ prices, onChange }: Props) {
  const [text, setText] = useState('');
  const add = (event: Event) => {
    event.preventDefault();
    const typed = text.toUpperCase().match(/[^\s,;]+/g) ?? [];
    if (typed.length === 0) return;
    onChange({
      tickers: [...new Set([...prices.tickers, ...typed])],
      files: prices.files.filter(({ isDemo }) => !isDemo),
    });
    setText('');
  };
  return (
    <form class="ticker-box" onSubmit={add}>
      <input
        aria-label="Tickers"
        placeholder="AAPL MSFT SAP.DE"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Button>Add</Button>
    </form>
  );
}

interface DropProps extends Props {
  readonly words?: string;
  readonly attributes?: object;
  /** A file takes the place of an earlier one of its name, as newer prices do. */
  readonly replaces?: boolean;
}

export function DropZone({
  prices,
  onChange,
  replaces,
  attributes,
  words = 'Drop files here, or choose them',
}: DropProps) {
  const { isBusy, error, act } = useAction();
  const [sending, setSending] = useState('');
  const [isOver, setOver] = useState(false);
  const send = async (files: File[]) => {
    const sent: Upload[] = [];
    try {
      for (const file of files) {
        setSending(`Adding ${sent.length + 1} of ${files.length}…`);
        await get(`room?${new URLSearchParams({ name: file.name, bytes: String(file.size) })}`);
        sent.push(
          await post(`uploads?${new URLSearchParams({ name: file.name, savedAt: String(file.lastModified) })}`, file),
        );
      }
    } finally {
      onChange({ files: withFiles(prices.files, sent, { replaces }) });
    }
  };
  const hover = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === 'dragover');
  };
  const drop = (event: DragEvent) => {
    hover(event);
    const items = [...(event.dataTransfer?.items ?? [])];
    const files = [...(event.dataTransfer?.files ?? [])];
    const hasFolder = items.some((item) => item.webkitGetAsEntry()?.isDirectory);
    act(() =>
      hasFolder ? Promise.reject(new Error('Open the folder, select its files and drop those.')) : send(files),
    );
  };
  const choose = (input: HTMLInputElement) => {
    const files = [...(input.files ?? [])];
    input.value = '';
    act(() => send(files));
  };
  return (
    <>
      <label class={isOver ? 'drop-zone over' : 'drop-zone'} onDragOver={hover} onDragLeave={hover} onDrop={drop}>
        <input
          type="file"
          multiple
          {...attributes}
          disabled={isBusy}
          onChange={(event) => choose(event.currentTarget)}
        />
        {isBusy ? sending : words}
      </label>
      {error && <Callout tone="bad">{error}</Callout>}
    </>
  );
}

/** Those that were refused come first, and are marked. */
export function Chips({ prices, onChange, refused = [] }: Props & { refused?: Preflight['refused'] }) {
  const { tickers, files } = prices;
  const chips = [
    ...tickers.map((name) => ({
      name,
      refusal: undefined,
      without: () => ({ tickers: tickers.filter((other) => other !== name) }),
    })),
    ...files.map((file) => ({
      name: labelOfFile(file, files),
      refusal: refused.find(({ path }) => path === file.path)?.message,
      without: () => ({ files: files.filter((other) => other !== file) }),
    })),
  ].sort((a, b) => Number(!a.refusal) - Number(!b.refusal));
  const [showsAll, showAll] = useState(false);
  if (pricesOf(prices).length === 0) return null;
  const shown = showsAll ? chips : chips.slice(0, MAX_CHIPS);
  return (
    <div class="row">
      {shown.map(({ name, refusal, without }) => (
        <span key={name} class={refusal ? 'chip refused' : 'chip'} title={refusal}>
          {name}
          {refusal && ': not read'}
          <button type="button" aria-label={`Remove ${name}`} onClick={() => onChange(without())}>
            ×
          </button>
        </span>
      ))}
      {shown.length < chips.length && (
        <Button look="link" onClick={() => showAll(true)}>
          Show {counted(chips.length - shown.length, 'other')}
        </Button>
      )}
      <Button look="link" onClick={() => onChange({ tickers: [], files: [] })}>
        Clear
      </Button>
    </div>
  );
}
