import { Pod, POD_SPEC } from './pod';
import { DEFAULT_GRACE_PERIOD, DEFAULT_PROGRESS_DEADLINE } from '../../platforms/kubernetes/limits';
import { ensure, Json, numberAt, valueAt } from '../rendering/json';

/** Time for scheduling, pulling the image and a balancer's readiness gate. */
const MARGIN = 120;

/** Keeps a Deployment from reporting a failed rollout while a pod is still within `startWithin`. */
export function raiseProgressDeadline(deployment: Json, pod: Pod, chosen: number | undefined): void {
  const startWithin = Math.max(...pod.containers.map(({ health }) => health?.startWithin ?? 0));
  if (startWithin === 0) return;

  const spec = ensure(deployment, 'spec');
  const needed = startWithin + (numberAt(spec, 'minReadySeconds') ?? 0);
  if (chosen !== undefined) {
    if (chosen > needed) return;
    throw new Error(`progressDeadline is ${chosen} s, which can fail a rollout before startWithin of ${startWithin} s has passed: `
      + `leave progressDeadline out, or use more than ${needed} s`);
  }
  const waitsForOldPod = valueAt(spec, 'strategy', 'type') === 'Recreate' || parseInt(String(valueAt(spec, 'strategy', 'rollingUpdate', 'maxSurge'))) === 0;
  const stopping = waitsForOldPod ? numberAt(deployment, ...POD_SPEC, 'terminationGracePeriodSeconds') ?? DEFAULT_GRACE_PERIOD : 0;
  const deadline = stopping + needed + MARGIN;
  if (deadline > (numberAt(spec, 'progressDeadlineSeconds') ?? DEFAULT_PROGRESS_DEADLINE)) spec.progressDeadlineSeconds = deadline;
}
