import { SleepMode } from './health-spec';
import type { StatedShutdown } from './stated-health';

const DEFAULT_LONGEST_REQUEST = 30;
const DEFAULT_FINISH_WITHIN = 30;

export interface ShutdownSum {
  readonly delay: number;
  /** The grace period that the delay and what follows it need. Absent when nothing was asked of shutdown. */
  readonly gracePeriod?: number;
}

export function longestRequest(shutdown: StatedShutdown): number {
  return shutdown.longestRequest ?? DEFAULT_LONGEST_REQUEST;
}

/** @param neededDelay the longest delay that anything in front of the pod needs */
export function shutdownSum(main: StatedShutdown, sidecars: readonly StatedShutdown[], neededDelay: number): ShutdownSum {
  const delay = main.delay ?? neededDelay;
  const isAsked = [main, ...sidecars].some((shutdown) => shutdown.command ?? shutdown.finishWithin ?? shutdown.longestRequest);
  const finishWithin = Math.max(
    main.finishWithin ?? Math.max(DEFAULT_FINISH_WITHIN, longestRequest(main)),
    ...sidecars.map((sidecar) => sidecar.finishWithin ?? 0),
  );
  return { delay, gracePeriod: delay > 0 || isAsked ? delay + finishWithin : undefined };
}

export function preStopHook(delay: number, mode: SleepMode | undefined, command?: readonly string[]): object | undefined {
  if (command) {
    // The command goes in as arguments, so the shell never interprets it.
    return { exec: { command: delay > 0 ? ['/bin/sh', '-c', `sleep ${delay}; exec "$@"`, 'preStop', ...command] : command } };
  }
  if (delay === 0) return undefined;
  return mode === SleepMode.EXEC ? { exec: { command: ['sleep', String(delay)] } } : { sleep: { seconds: delay } };
}
