import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { counted, someOf } from '../../../core/words.ts';
import type { HistoryEntry, Removal } from '../../../report/api-types.ts';
import { useLoaded } from '../../parts/hooks.ts';
import { Button, Callout, Loaded } from '../../parts/layout.tsx';
import { get, pageLink, pathOf, post, useAction } from '../api.ts';

const MAX_DIFFERENCES = 8;

export const nameOf = ({ name, title }: HistoryEntry) => name || title;

export function differencesInWords({ differences }: HistoryEntry): string {
  if (!differences) return '';
  const more = differences.length - MAX_DIFFERENCES;
  const listed = [...differences.slice(0, MAX_DIFFERENCES), ...(more > 0 ? [counted(more, 'other setting')] : [])];
  return listed.length > 0 ? `${listed.join(' · ')}.` : 'Default settings.';
}

export interface Result {
  readonly entry: HistoryEntry;
  readonly reload: () => void;
}

export function useResult(id: string) {
  const [round, setRound] = useState(0);
  const reload = () => setRound((before) => before + 1);
  return useLoaded(async () => ({ entry: await get<HistoryEntry>(pathOf('results', id)), reload }), [id, round]);
}

function NameForm({
  entry,
  onSave,
  onClose,
}: {
  entry: HistoryEntry;
  onSave: (name: string) => void;
  onClose: () => void;
}) {
  const [name, setName] = useState(entry.name ?? '');
  const submit = (event: Event) => {
    event.preventDefault();
    onSave(name);
  };
  return (
    <form class="row" onSubmit={submit}>
      <input
        aria-label="Name"
        ref={(input) => input?.focus()}
        maxLength={100}
        placeholder={entry.title}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <Button look="primary">Save the name</Button>
      <Button onClick={onClose}>Cancel</Button>
    </form>
  );
}

function RemovalQuestion({ entry, onClose }: { entry: HistoryEntry; onClose: () => void }) {
  const path = pathOf('results', entry.id, 'removal');
  const loading = useLoaded(() => get<Removal>(path), [path]);
  const { isBusy, error, act } = useAction();
  const remove = async () => {
    await post(path);
    location.replace(pageLink('history'));
  };
  return (
    <Callout tone="warning" title={`Remove ${nameOf(entry)}? This cannot be undone.`}>
      <div class="stack">
        <Loaded from={loading}>
          {({ deleted, kept }) => (
            <p>
              This deletes the {counted(deleted.length, 'file')} that treecast wrote in "{entry.id}"
              {entry.canFollow && ', with any track record and the account entered for it'}.{' '}
              {kept.length > 0 && `What is yours stays there: ${someOf(kept)}. `}
              Your prices stay, and later verdicts still allow for this try.
            </p>
          )}
        </Loaded>
        {error && <p class="bad">{error}</p>}
        <div class="row">
          <Button onClick={onClose}>Keep it</Button>
          <Button disabled={isBusy || !loading.value} onClick={() => act(remove)}>
            Remove it
          </Button>
        </div>
      </div>
    </Callout>
  );
}

/** Follow, rename, rerun and remove. */
export function ResultActions({ entry, reload, children }: Result & { children?: ComponentChildren }) {
  const { id, differences, isFollowed, canFollow } = entry;
  const [asking, ask] = useState<'name' | 'removal'>();
  const { error, act } = useAction();
  const close = () => ask(undefined);
  const save = (changes: Partial<HistoryEntry>) =>
    act(() =>
      post(pathOf('results', id, 'settings'), changes)
        .then(reload)
        .then(close),
    );
  return (
    <>
      {asking === 'name' && <NameForm entry={entry} onSave={(name) => save({ name })} onClose={close} />}
      {asking === 'removal' && <RemovalQuestion entry={entry} onClose={close} />}
      {!asking && (
        <div class="row">
          {canFollow && (
            <Button onClick={() => save({ isFollowed: !isFollowed })}>
              {isFollowed ? 'Stop following' : 'Follow'}
            </Button>
          )}
          {differences && (
            <a class="button" href={pageLink('rerun', id)}>
              Rerun with changes
            </a>
          )}
          {children}
          <Button onClick={() => ask('name')}>Rename</Button>
          <Button onClick={() => ask('removal')}>Remove</Button>
        </div>
      )}
      {error && <Callout tone="bad">{error}</Callout>}
    </>
  );
}
