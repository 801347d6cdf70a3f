import { Pod, POD_SPEC, PodContainer } from './pod';
import { DEFAULT_GRACE_PERIOD } from '../../platforms/kubernetes/limits';
import { preStopHook, shutdownSum } from '../../spec/shutdown';
import type { StatedShutdown } from '../../spec/stated-health';
import { copy, ensure, Json, numberAt, valueAt } from '../rendering/json';

export interface ShutdownContext {
  readonly shutdown: StatedShutdown;
  /** The longest delay that anything in front of the pod needs. */
  readonly neededDelay: number;
  readonly replaceExisting: boolean;
  /** Set when the caller wrote the pod's props, so that a clash is theirs to mend. */
  readonly own?: { readonly gracePeriod?: number };
}

/** Writes the preStop hooks, and raises the grace period to cover them. */
export function applyShutdown(workload: Json, pod: Pod, context: ShutdownContext): void {
  const { shutdown, neededDelay, own } = context;
  const sidecars = pod.containers.flatMap((container) => (container !== pod.main && container.health ? [container.health.shutdown] : []));
  const { delay, gracePeriod } = shutdownSum(shutdown, sidecars, neededDelay);

  const hooked = pod.containers.filter((container) => takesHook(container, pod, delay, context));
  if (hooked.length === 0 && shutdown.delay) {
    throw new Error(`health.shutdown.delay is ${shutdown.delay} s, but every container has a preStop hook of its own, which is kept: `
      + 'leave delay out, or state the hook as shutdown.command and set replaceExisting');
  }
  for (const { json, health } of hooked) {
    const hook = preStopHook(delay, shutdown.sleepMode, health?.shutdown.command);
    if (hook) ensure(json, 'lifecycle').preStop = copy(hook);
  }

  const spec = ensure(workload, ...POD_SPEC);
  if (gracePeriod === undefined || gracePeriod <= (numberAt(spec, 'terminationGracePeriodSeconds') ?? DEFAULT_GRACE_PERIOD)) return;
  if (own?.gracePeriod !== undefined) {
    throw new Error(`terminationGracePeriod is ${own.gracePeriod} s, but shutdown takes ${gracePeriod} s (a delay of ${delay} s, then ${gracePeriod - delay} s to finish): `
      + 'leave terminationGracePeriod out, or lower health.shutdown.delay or finishWithin');
  }
  spec.terminationGracePeriodSeconds = gracePeriod;
}

function takesHook(container: PodContainer, pod: Pod, delay: number, { own, replaceExisting }: ShutdownContext): boolean {
  if (valueAt(container.json, 'lifecycle', 'preStop') === undefined) return true;
  const { title, health } = container;
  if (health?.shutdown.command) {
    if (replaceExisting) return true;
    throw new Error(`${title} has a preStop hook of its own, and ${health.prop}.shutdown.command is a second one: remove one, or set replaceExisting on a ProbedWorkload`);
  }
  if (own && container === pod.main && delay > 0) {
    throw new Error(`${title} has a lifecycle.preStop, where the shutdown delay of ${delay} s belongs: `
      + 'move it to health.shutdown.command, which runs after the delay, or set health.shutdown.delay to zero');
  }
  return false;
}
