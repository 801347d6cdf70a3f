import type { Io } from './io';

export const EXIT = { clean: 0, failed: 1, couldNotRun: 2 } as const;

/** What each file in commands/ exports. */
export interface Command {
  readonly HELP: string;
  run(argv: readonly string[], io: Io): Promise<number>;
}
