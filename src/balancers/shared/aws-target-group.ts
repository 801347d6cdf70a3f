import { drainable } from './draining';
import { fitTiming, Timing, TimingLimits } from './fit-timing';
import { requiredCheck, unsupported } from './pick-check';
import { speechOf } from '../../constructs/networking/app-protocol';
import type { BackendFacts, CheckFacts } from '../../constructs/networking/balancer-facts';
import { Flow, Peer } from '../../constructs/networking/balancer-settings';
import { ATTRIBUTE, GRPC_HEALTH_CHECK } from '../../platforms/aws/keys';
import { ALB_SHUTDOWN, CHECK_LIMITS, DEREGISTRATION_DELAY_LIMITS, MAX_PATH_LENGTH } from '../../platforms/aws/limits';
import { KUBELET_STATUSES } from '../../platforms/kubernetes/limits';
import { CheckProtocol } from '../../spec/check';
import { invalid } from '../../spec/input';

/** An ALB refuses a timeout equal to the interval, and a shorter one is safe on an NLB too. */
export const AWS_TIMING: TimingLimits = { ...CHECK_LIMITS, timeoutMargin: 1 };
export const HEALTHY_THRESHOLD = CHECK_LIMITS.healthyThreshold.min;

/** An ALB's target group of pods, as both an Ingress and a Gateway describe it. */
export interface AlbTargetGroup extends Timing {
  readonly protocol: 'HTTP' | 'HTTPS';
  readonly protocolVersion: string;
  readonly checkProtocol: 'HTTP' | 'HTTPS';
  readonly checkPort: string;
  readonly path: string;
  readonly codes: string;
  readonly attributes: Record<string, string>;
  readonly shutdownDelaySeconds: number;
  readonly flows: Flow[];
}

export function albTargetGroup(balancer: string, { service, port }: BackendFacts, extraAttributes?: Record<string, string>): AlbTargetGroup {
  const { tls, version } = speechOf(port.appProtocol);
  const isGrpc = version === 'GRPC';
  // A target group's check speaks the group's own protocol version, so it is gRPC exactly when the backend is.
  const protocols = isGrpc ? [CheckProtocol.GRPC] : [CheckProtocol.HTTP, CheckProtocol.HTTPS];
  const check = requiredCheck(`${balancer}, for ${isGrpc ? 'a gRPC' : 'an HTTP'} backend,`, service.health,
    (candidate) => unsupported(candidate, protocols) ?? overlongPath(candidate), isGrpc ? 'Check.grpc()' : undefined);
  const draining = drainable(balancer, service.health, DEREGISTRATION_DELAY_LIMITS);
  return {
    ...fitTiming(check, AWS_TIMING),
    protocol: tls ? 'HTTPS' : 'HTTP',
    protocolVersion: version,
    checkProtocol: check.protocol === CheckProtocol.HTTPS || (isGrpc && tls && check.port === port.targetPort) ? 'HTTPS' : 'HTTP',
    checkPort: String(check.port),
    path: check.path ?? GRPC_HEALTH_CHECK.path,
    codes: isGrpc ? GRPC_HEALTH_CHECK.code : KUBELET_STATUSES,
    attributes: withExtraAttributes({ [ATTRIBUTE.deregistrationDelay]: String(draining) }, extraAttributes),
    shutdownDelaySeconds: delayFor(draining, ALB_SHUTDOWN),
    flows: [port.targetPort, check.port!].map((podPort) => ({ port: podPort, peer: Peer.BALANCER_SUBNETS })),
  };
}

/** The advised delay, lengthened by as much as the draining exceeds the advised one. Shorter draining does not shorten a balancer's lag. */
export function delayFor(draining: number, advised: { readonly draining: number; readonly delay: number }): number {
  return advised.delay + Math.max(0, draining - advised.draining);
}

export function overlongPath({ path = '' }: CheckFacts): string | undefined {
  return path.length > MAX_PATH_LENGTH ? `its path has more than ${MAX_PATH_LENGTH} characters` : undefined;
}

/** Derived attributes and the user's, in the order of their keys. */
export function withExtraAttributes(derived: Record<string, string>, extra: Record<string, string> = {}): Record<string, string> {
  for (const [key, value] of Object.entries(extra)) {
    const prop = `targetGroupAttributes[${JSON.stringify(key)}]`;
    if (key in derived) throw invalid(prop, value, `it is derived as ${derived[key]} from the health spec and the balancer's other props; remove it`);
    if (typeof value !== 'string' || /[,=]/.test(key + value)) throw invalid(prop, value, 'give one string, without "," or "="');
  }
  return Object.fromEntries(Object.entries({ ...derived, ...extra }).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function attributeList(attributes: Record<string, string>): string | undefined {
  return Object.entries(attributes).map((attribute) => attribute.join('=')).join(',') || undefined;
}

export function arnList(arns: readonly string[] | undefined): string | undefined {
  if (arns?.length === 0) throw invalid('certificateArns', arns, 'give at least one, or leave it out');
  // A lone value may be a `Lazy`, which must reach the app's resolvers as it is.
  return arns?.length === 1 ? arns[0] : arns?.join(',');
}
