import { fitTiming, Timing, TimingLimits } from './shared/fit-timing';
import { exposure, liveClass, nodeDelay, nodeFlows, SERVICE_BALANCER_PROPS } from './shared/node-targets';
import { runnableCheck, unsupported } from './shared/pick-check';
import { reserve } from './shared/reserve';
import type { ServiceBalancerOptions } from './traffic-policy';
import type { IServiceBalancer } from '../constructs/networking/balancer';
import type { CheckFacts, ServiceFacts } from '../constructs/networking/balancer-facts';
import { Peer, ServiceSettings } from '../constructs/networking/balancer-settings';
import { PORT_PREFIX, PORT_SETTING, SERVICE_ANNOTATION } from '../platforms/azure/keys';
import { DETECTION_LIMIT, MAX_HTTP_TIMEOUT, MIN_COUNT, MIN_INTERVAL } from '../platforms/azure/limits';
import { CheckProtocol } from '../spec/check';
import { invalid, onlyProps } from '../spec/input';

const LIMITS: TimingLimits = {
  interval: { min: MIN_INTERVAL, max: DETECTION_LIMIT },
  timeout: { min: 1, max: MAX_HTTP_TIMEOUT },
  unhealthyThreshold: { min: MIN_COUNT, max: DETECTION_LIMIT },
  maxTimeToFailure: DETECTION_LIMIT - 1,
};
const PROTOCOLS = { [CheckProtocol.HTTP]: 'Http', [CheckProtocol.HTTPS]: 'Https', [CheckProtocol.TCP]: 'Tcp' };

/** Props of `AzureLoadBalancer`. */
export interface AzureLoadBalancerProps extends ServiceBalancerOptions {
  /**
   * Whether the balancer is reachable only inside the virtual network.
   *
   * @default false
   */
  readonly internal?: boolean;
}

/**
 * Azure Load Balancer, Standard SKU. It checks nodes, so it suits any spec.
 *
 * Under the Cluster policy it runs an HTTP, HTTPS or TCP check through a node port, and over HTTP passes only status 200.
 */
export class AzureLoadBalancer implements IServiceBalancer {
  constructor(private readonly props: AzureLoadBalancerProps = {}) {}

  public configureService(service: ServiceFacts): ServiceSettings {
    onlyProps('AzureLoadBalancer', this.props, ['internal', ...SERVICE_BALANCER_PROPS]);
    const className = liveClass(service);
    if (className !== undefined) throw invalid('the loadBalancerClass of existing', className, "Azure's controller ignores a Service with a class; make a new Service");
    const exposed = exposure(this.props, service);
    const { health, ports } = service;

    // Azure does not probe UDP ports.
    const probesPods = !exposed.isLocal && ports.some(({ protocol }) => protocol === 'TCP');
    const check = probesPods
      ? runnableCheck('AzureLoadBalancer', health, (candidate) => unsupported(candidate, Object.keys(PROTOCOLS) as CheckProtocol[]))
      : undefined;
    const timing = fitTiming(check ?? health.readiness, LIMITS);
    const probes = exposed.isLocal
      ? { [SERVICE_ANNOTATION.interval]: String(timing.interval), [SERVICE_ANNOTATION.count]: String(timing.failures) }
      : portProbes(service, check, timing);

    const { protocol, path, interval, count, internal } = SERVICE_ANNOTATION;
    const { noRule, ...probeSettings } = PORT_SETTING;
    const perPort = ports.flatMap(({ port }) => Object.values(probeSettings).map((setting) => portKey(port, setting)));
    return {
      annotations: { [internal]: String(this.props.internal ?? false), ...probes },
      reservedAnnotations: { ...exposed.reservedAnnotations, ...reserve([protocol, path, interval, count, ...perPort]) },
      spec: exposed.spec,
      healthTargetPort: check?.port,
      shutdownDelaySeconds: nodeDelay(exposed, timing.interval * timing.failures),
      flows: [...nodeFlows(exposed, ports), ...check ? [{ port: check.port!, peer: Peer.NODES }] : []],
    };
  }
}

/** Each port states its own protocol, since that alone outranks the port's `appProtocol`. */
function portProbes({ ports, healthPort }: ServiceFacts, check: CheckFacts | undefined, timing: Timing): Record<string, string | undefined> {
  const tcp = ports.filter(({ protocol }) => protocol === 'TCP');
  const served = tcp.find(({ targetPort }) => targetPort === check?.port);
  const probed = check && (served?.port ?? healthPort ?? check.port);
  const annotations: Record<string, string | undefined> = {};
  for (const { port } of tcp) {
    annotations[portKey(port, PORT_SETTING.protocol)] = PROTOCOLS[(check?.protocol ?? CheckProtocol.TCP) as keyof typeof PROTOCOLS];
    // A Service port's number here stands for its node port.
    annotations[portKey(port, PORT_SETTING.port)] = String(probed ?? port);
    annotations[portKey(port, PORT_SETTING.path)] = check?.path;
    annotations[portKey(port, PORT_SETTING.interval)] = String(timing.interval);
    annotations[portKey(port, PORT_SETTING.count)] = String(timing.failures);
  }
  if (probed === undefined || served) return annotations;
  if (ports.some(({ port }) => port === probed)) {
    throw new Error(`the health port would be ${probed} on the Service, like a port that it serves, and Azure would stop serving both: set healthPort to a free number`);
  }
  return { ...annotations, [portKey(probed, PORT_SETTING.noRule)]: 'true' };
}

function portKey(port: number, setting: string): string {
  return `${PORT_PREFIX}${port}_${setting}`;
}
