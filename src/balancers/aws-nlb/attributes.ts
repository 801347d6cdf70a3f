import { AwsController, AwsNlbProps } from './props';
import type { ServiceFacts } from '../../constructs/networking/balancer-facts';
import { ATTRIBUTE, NLB_ANNOTATION as KEY } from '../../platforms/aws/keys';
import { DEREGISTRATION_DELAY_LIMITS, NLB_SHUTDOWN } from '../../platforms/aws/limits';
import { invalid, seconds } from '../../spec/input';
import { attributeList, withExtraAttributes } from '../shared/aws-target-group';
import { drainable } from '../shared/draining';

export function deregistrationDelay({ health }: ServiceFacts, props: AwsNlbProps): number {
  const chosen = seconds('deregistrationDelay', props.deregistrationDelay, DEREGISTRATION_DELAY_LIMITS.min, DEREGISTRATION_DELAY_LIMITS.max);
  const longest = drainable('AwsNlb', health, DEREGISTRATION_DELAY_LIMITS);
  if (chosen !== undefined && chosen < longest) {
    throw new Error(`deregistrationDelay is ${chosen} s, which would cut requests of up to ${longest} s: raise it, or lower health.shutdown.longestRequest`);
  }
  return chosen ?? Math.max(NLB_SHUTDOWN.draining, longest);
}

/** The annotations that hold target group attributes. */
export function attributeAnnotations(service: ServiceFacts, props: AwsNlbProps, controller: AwsController): Record<string, string | undefined> {
  const proxy = { [ATTRIBUTE.proxyProtocol]: String(props.proxyProtocol ?? false) };
  const udp = service.ports.filter(({ protocol }) => protocol === 'UDP').map(({ port }) => port);
  if (udp.length > 0 && props.targetGroupAttributes?.[ATTRIBUTE.preserveClientIp] === 'false') {
    throw invalid(`targetGroupAttributes["${ATTRIBUTE.preserveClientIp}"]`, 'false', 'a UDP target group always preserves it; remove it');
  }
  if (controller === AwsController.LEGACY) return { [KEY.targetGroupAttributes]: attributeList(legacyAttributes(props, props.proxyProtocol ? proxy : {})) };

  // Without this, a target that turns unhealthy has its open connections cut. UDP target groups refuse the attribute.
  const keepConnections = { [ATTRIBUTE.unhealthyConnectionTermination]: 'false' };
  const derived = {
    ...proxy,
    ...udp.length === 0 ? keepConnections : {},
    [ATTRIBUTE.deregistrationDelay]: String(deregistrationDelay(service, props)),
    [ATTRIBUTE.connectionTermination]: 'true',
  };
  const annotations = { [KEY.targetGroupAttributes]: attributeList(withExtraAttributes(derived, props.targetGroupAttributes)) };
  if (udp.length === 0 || controller !== AwsController.LOAD_BALANCER_CONTROLLER) return annotations;
  const tcpOnly = service.ports.filter(({ port }) => !udp.includes(port));
  return { ...annotations, ...Object.fromEntries(tcpOnly.map(({ port }) => [`${KEY.targetGroupAttributes}.${port}`, attributeList(keepConnections)])) };
}

/** Any attribute but these two makes the legacy controller fail the whole Service. */
function legacyAttributes(props: AwsNlbProps, derived: Record<string, string>): Record<string, string> {
  const advice = 'the legacy controller cannot set that; leave it out, or use the Load Balancer Controller';
  if (props.deregistrationDelay) throw new Error(`deregistrationDelay is given: ${advice}`);
  const refused = Object.keys(props.targetGroupAttributes ?? {}).find((key) => key !== ATTRIBUTE.preserveClientIp);
  if (refused) throw invalid('a key of targetGroupAttributes', refused, refused === ATTRIBUTE.proxyProtocol ? 'use the prop proxyProtocol' : advice);
  return withExtraAttributes(derived, props.targetGroupAttributes);
}
