import { drainable } from './draining';
import { fitTiming } from './fit-timing';
import { Objection, requiredCheck } from './pick-check';
import { speechOf } from '../../constructs/networking/app-protocol';
import type { BackendFacts, CheckFacts, ServiceFacts } from '../../constructs/networking/balancer-facts';
import { Flow, Peer } from '../../constructs/networking/balancer-settings';
import { CHECK_LIMITS, DRAINING_LIMITS, L7_SOURCE_RANGES, NEG_SHUTDOWN } from '../../platforms/gke/limits';
import { CheckProtocol } from '../../spec/check';
import { showAll } from '../../spec/input';

/** What GKE's Ingress and Gateway have in common: both send to pods through a NEG. */
export interface NegBackend {
  readonly check: CheckFacts;
  readonly type: string;
  readonly timing: Record<'checkIntervalSec' | 'timeoutSec' | 'healthyThreshold' | 'unhealthyThreshold', number>;
  readonly connectionDraining: { readonly drainingTimeoutSec: number };
  readonly shutdownDelaySeconds: number;
  readonly flows: Flow[];
}

export function negBackend(balancer: string, { service, port }: BackendFacts, objection: Objection, isRegional: boolean): NegBackend {
  const { health } = service;
  // Unready pods stay in a NEG, so the balancer's one check is all that keeps traffic from them.
  const check = requiredCheck(balancer, health, (candidate) => objection(candidate) ?? (candidate === health.readiness && health.otherReadiness.length > 0
    ? `the pod's readiness also depends on ${showAll(health.otherReadiness)} and the balancer runs one check`
    : undefined));
  const { interval, timeout, failures } = fitTiming(check, CHECK_LIMITS);
  // Google advises draining for up to twice the longest request.
  const drainingTimeoutSec = Math.min(2 * drainable(balancer, health, DRAINING_LIMITS), DRAINING_LIMITS.max);
  const google = { cidrs: [...L7_SOURCE_RANGES] };
  return {
    check,
    type: check.protocol === CheckProtocol.HTTPS && speaksHttp2(service, check) ? 'HTTP2' : check.protocol,
    timing: { checkIntervalSec: interval, timeoutSec: timeout, healthyThreshold: CHECK_LIMITS.healthyThreshold.min, unhealthyThreshold: failures },
    connectionDraining: { drainingTimeoutSec },
    shutdownDelaySeconds: drainingTimeoutSec + NEG_SHUTDOWN.drainLatency,
    flows: [{ port: check.port!, ...google }, { port: port.targetPort, ...isRegional ? { peer: Peer.BALANCER_SUBNETS } : google }],
  };
}

/** Settings that a user adds to a companion object must leave the derived ones alone. */
export function extraSettings(prop: string, settings: object = {}, derived: readonly string[]): object {
  const clash = derived.find((key) => key in settings);
  if (clash) throw new Error(`${prop}.${clash} is derived from the workload's health spec too: remove it, and state it there`);
  return settings;
}

function speaksHttp2({ ports }: ServiceFacts, check: CheckFacts): boolean {
  return ports.some(({ targetPort, appProtocol }) => targetPort === check.port && speechOf(appProtocol).tls && speechOf(appProtocol).version !== 'HTTP1');
}
