import { attributeAnnotations, deregistrationDelay } from './attributes';
import { checkAnnotations, NlbCheck, nodeCheck, podCheck } from './health-check';
import { ownership } from './ownership';
import { AwsController, AwsNlbProps, AwsTargets } from './props';
import type { IServiceBalancer } from '../../constructs/networking/balancer';
import type { ServiceFacts } from '../../constructs/networking/balancer-facts';
import { Flow, Peer, ServiceSettings } from '../../constructs/networking/balancer-settings';
import { ATTRIBUTE, NLB_ANNOTATION as KEY } from '../../platforms/aws/keys';
import { NLB_SHUTDOWN } from '../../platforms/aws/limits';
import { invalid, oneOf, onlyProps, showAll } from '../../spec/input';
import { arnList, delayFor } from '../shared/aws-target-group';
import { clientFlow, Exposure, exposure, nodeDelay, nodeFlows, SERVICE_BALANCER_PROPS } from '../shared/node-targets';
import { reserve } from '../shared/reserve';

const PROPS = [
  'internetFacing', 'targets', 'controller', 'certificateArns', 'tlsPorts', 'proxyProtocol', 'deregistrationDelay', 'targetGroupAttributes',
  ...SERVICE_BALANCER_PROPS,
];
const CHECK_KEYS = [KEY.protocol, KEY.port, KEY.path, KEY.interval, KEY.timeout, KEY.healthyThreshold, KEY.unhealthyThreshold, KEY.successCodes];

/**
 * An AWS Network Load Balancer.
 *
 * With ip targets it runs an HTTP, HTTPS or TCP check, and a TCP check in place of any other. With instance targets it checks nodes.
 */
export class AwsNlb implements IServiceBalancer {
  constructor(private readonly props: AwsNlbProps = {}) {}

  public configureService(service: ServiceFacts): ServiceSettings {
    const { props } = this;
    onlyProps('AwsNlb', props, PROPS);
    const { internetFacing = false, proxyProtocol = false } = props;
    const controller = oneOf('controller', props.controller, Object.values(AwsController)) ?? AwsController.LOAD_BALANCER_CONTROLLER;
    const isLegacy = controller === AwsController.LEGACY;
    const targets = oneOf('targets', props.targets, Object.values(AwsTargets)) ?? (isLegacy ? AwsTargets.INSTANCE : AwsTargets.IP);
    const toPods = targets === AwsTargets.IP;
    if (isLegacy && toPods) throw invalid('targets', targets, 'the legacy controller has only instance targets; leave targets out, or use another controller');

    const exposed = exposure(props, service);
    const owned = ownership(service, controller, targets, internetFacing);
    const check = toPods ? podCheck(service, proxyProtocol) : nodeCheck(service, exposed.isLocal, proxyProtocol);
    const { annotations, timeToFailure } = checkAnnotations(check, isLegacy);
    return {
      annotations: { ...owned.annotations, ...annotations, ...this.listeners(service, controller), ...attributeAnnotations(service, props, controller) },
      reservedAnnotations: {
        ...exposed.reservedAnnotations,
        ...owned.reservedAnnotations,
        ...reserve(CHECK_KEYS),
        ...reserve([KEY.proxyProtocol, KEY.proxyProtocolPorts], "it changes the health check, so AwsNlb's prop proxyProtocol must say it"),
        ...reserve([KEY.targetGroupAttributes], "AwsNlb's prop targetGroupAttributes is the place for that"),
      },
      spec: { ...exposed.spec, loadBalancerClass: owned.loadBalancerClass },
      shutdownDelaySeconds: toPods ? delayFor(deregistrationDelay(service, props), NLB_SHUTDOWN) : nodeDelay(exposed, timeToFailure),
      flows: this.flows(service, exposed, toPods ? check : undefined),
    };
  }

  private listeners({ ports }: ServiceFacts, controller: AwsController): Record<string, string | undefined> {
    const { certificateArns, tlsPorts } = this.props;
    const numbers = (protocol: string) => ports.filter((port) => port.protocol === protocol).map(({ port }) => port);
    const [tcp, udp] = [numbers('TCP'), numbers('UDP')];
    const both = tcp.filter((port) => udp.includes(port));
    if (controller === AwsController.LEGACY) {
      if (tcp.length > 0 && udp.length > 0) throw new Error('ports has both TCP and UDP, which the legacy controller refuses: use a Service for each');
      if ((certificateArns?.length ?? 0) > 1) throw invalid('certificateArns', certificateArns, 'the legacy controller takes one; give one');
    }
    if (tlsPorts && !certificateArns) throw invalid('tlsPorts', tlsPorts, 'there is no certificate; give certificateArns');
    const fit = tcp.filter((port) => !both.includes(port));
    const tls = certificateArns && (tlsPorts ?? fit);
    if (tls && (tls.length === 0 || tls.some((port) => !fit.includes(port)))) {
      throw invalid(tlsPorts ? 'tlsPorts' : 'certificateArns', tlsPorts ?? certificateArns, `TLS can end only on ports that are TCP alone; use some of: ${showAll(fit)}`);
    }
    return { [KEY.sslCert]: arnList(certificateArns), [KEY.sslPorts]: tls?.join(','), [KEY.tcpUdpListener]: both.length > 0 ? 'true' : undefined };
  }

  private flows({ ports }: ServiceFacts, exposed: Exposure, checkOfPods: NlbCheck | undefined): Flow[] {
    const preserve = this.props.targetGroupAttributes?.[ATTRIBUTE.preserveClientIp];
    if (!checkOfPods && !(exposed.isLocal && preserve === 'false')) return nodeFlows(exposed, ports);
    const checked = typeof checkOfPods?.port === 'number' ? [checkOfPods.port] : ports.map(({ targetPort }) => targetPort);
    const fromSubnets = (port: number): Flow => ({ port, peer: Peer.BALANCER_SUBNETS });
    return [
      ...checked.map(fromSubnets),
      ...ports.map((port) => (preserve === 'true' || port.protocol === 'UDP' ? clientFlow(exposed, port) : fromSubnets(port.targetPort))),
    ];
  }
}
