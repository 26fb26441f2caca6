import type { Account } from './account.ts';
import type { Broker, Exit } from './broker.ts';
import type { Position } from './position.ts';
import type { Tape } from './tape.ts';

/** A position as it was when its stock was given up, with the last bar that had been seen. */
interface WriteOff {
  readonly position: Position;
  readonly bar: number;
  readonly quotedPerShare: number;
  /** The order to close it that was still waiting. */
  readonly exit?: Exit;
}

/** Sells what has stopped trading. If it trades again the sale is undone, so a long halt is no escape from a crash. */
export class Delistings {
  sold: WriteOff[] = [];
  /** The stocks that came back. */
  readonly resumed: number[] = [];

  private readonly tape: Tape;
  private readonly account: Account;
  private readonly broker: Broker;

  constructor(tape: Tape, account: Account, broker: Broker) {
    this.tape = tape;
    this.account = account;
    this.broker = broker;
  }

  /** Closes the positions in the stocks that today shows to be delisted, at their last price. */
  settle(): void {
    const { tape, account, broker } = this;
    for (const ticker of tape.delisted) {
      const { stock, bar, close, quotedPerShare } = ticker;
      const position = account.positions.get(stock);
      const exit = broker.exits.get(stock);
      broker.entries.delete(stock);
      broker.exits.delete(stock);
      if (!position) continue;
      this.sold.push({ position: { ...position, mark: close }, bar, quotedPerShare, exit });
      account.exit(position, position.shares, close, 'delisted');
    }
  }

  /** Takes back the positions whose stocks have a bar again. */
  restore(): void {
    const isBack = ({ position }: WriteOff) => position.ticker.isPresent;
    if (!this.sold.some(isBack)) return;
    for (const { position, bar, quotedPerShare, exit } of this.sold.filter(isBack)) {
      const { stock, side, shares, mark, anchor, best, firstBar } = position;
      const restored = this.account.open(stock, side, mark, bar, quotedPerShare);
      Object.assign(restored, { shares, anchor, best, firstBar });
      this.account.refundExit(restored);
      if (exit) this.broker.exits.set(exit);
      this.resumed.push(stock);
    }
    this.sold = this.sold.filter((writeOff) => !isBack(writeOff));
  }
}
