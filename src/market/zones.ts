import { DAY, MINUTE } from '../core/time.ts';

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

/** Turns instants into the clock time of a zone. The zone is asked once a fortnight, except around a change. */
export function zoneClock(timeZone: string): (instant: number) => number {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset', year: 'numeric' });
  const offsetAt = (instant: number) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
  };
  const span = 14 * DAY;
  const edges = new Map<number, number>();
  const offsetAtEdge = (edge: number) => {
    if (!edges.has(edge)) edges.set(edge, offsetAt(edge * span));
    return edges.get(edge) ?? 0;
  };
  return (instant) => {
    const edge = Math.floor(instant / span);
    const before = offsetAtEdge(edge);
    return instant + (before === offsetAtEdge(edge + 1) ? before : offsetAt(instant));
  };
}

/** The instant at which a zone's clock showed that time. */
export function instantOf(time: number, timeZone: string): number {
  const toLocal = zoneClock(timeZone);
  const near = time - (toLocal(time) - time);
  return time - (toLocal(near) - near);
}
