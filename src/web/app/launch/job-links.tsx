import { Links } from '../../parts/layout.tsx';
import { pageLink } from '../api.ts';
import { JOB_FORMS } from './job-forms.ts';

/** With no name, the study's own form. */
export const formLink = (name?: string) => (name ? pageLink('setup', name) : pageLink('setup'));

export function JobTabs({ current }: { current?: string }) {
  const links = [[undefined, { tab: 'Study' }] as const, ...JOB_FORMS].map(([name, { tab }]) => ({
    href: formLink(name),
    title: tab,
    isCurrent: name === current,
  }));
  return <Links look="tabs" label="What to run" links={links} />;
}

export function JobChoices() {
  return (
    <div class="thirds job-choices">
      {[...JOB_FORMS].map(([name, { title, text }]) => (
        <div key={name} class="card">
          <a href={formLink(name)}>{title}</a>
          <p class="note">{text}</p>
        </div>
      ))}
    </div>
  );
}
