import { AppProtocol, knownAppProtocol, speechOf } from './app-protocol';
import type { HealthFacts, PortFacts } from './balancer-facts';
import { CheckProtocol } from '../../spec/check';
import { invalid, onlyProps, portNumber, show } from '../../spec/input';
import { PortOwner, targetPort } from '../../spec/ports';
import { portReference } from '../../spec/stated-check';
import { dnsLabel } from '../names';
import { Json, listAt, numberAt, stringAt } from '../rendering/json';

export const HEALTH_PORT_NAME = 'health';

/** A port that a Service serves. */
export interface ServicePort {
  /** Its number on the Service. */
  readonly port: number;

  /** The name of a container's port, or a number on the pod. Whether it is TCP or UDP is taken from there. */
  readonly target: string | number;

  /**
   * Its name on the Service.
   *
   * @default - the target's name, followed by `-<port>` for all but the first port with that target; `port-<port>` for a number
   */
  readonly name?: string;

  /**
   * What the pod speaks on it, such as `AppProtocol.GRPC`. Neither the name `https` nor the number 443 implies TLS.
   *
   * @default - behind an Ingress or route, HTTPS or gRPC if readiness speaks that to the same port, and otherwise HTTP
   */
  readonly appProtocol?: string;
}

export interface StatedPort extends ServicePort {
  readonly prop: string;
  readonly name: string;
  /** Only an existing Service states it. */
  readonly protocol?: string;
}

export function statePorts(ports: readonly ServicePort[] | undefined): StatedPort[] {
  if (!ports?.length) throw invalid('ports', ports, "give at least one, such as { port: 80, target: 'http' }, or adopt a Service with existing");
  const names = new Set<string>();
  return ports.map((given, index) => {
    const prop = `ports[${index}]`;
    onlyProps(prop, given, ['port', 'target', 'name', 'appProtocol']);
    const port = portNumber(`${prop}.port`, given.port);
    if (given.target === undefined) throw new Error(`${prop}.target is missing: give the name or number of a container's port`);
    const target = portReference(`${prop}.target`, given.target);
    const defaultName = typeof target === 'number' ? `port-${port}` : names.has(target) ? `${target}-${port}` : target;
    const name = given.name === undefined ? defaultName : dnsLabel(`${prop}.name`, given.name);
    if (names.has(name)) throw new Error(`${prop} and an earlier port are both named ${show(name)}: give each its own port and name`);
    names.add(name);
    if (given.appProtocol !== undefined && !/^([a-z0-9.-]+\/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/.test(given.appProtocol)) {
      throw invalid(`${prop}.appProtocol`, given.appProtocol, 'use an AppProtocol constant, or a name such as "amqp"');
    }
    return { prop, port, target, name, appProtocol: given.appProtocol };
  });
}

export function existingPorts(service: Json): StatedPort[] {
  return listAt(service, 'spec', 'ports').map((json, index) => {
    const prop = `existing.spec.ports[${index}]`;
    const port = portNumber(`${prop}.port`, json.port);
    const target = stringAt(json, 'targetPort') || numberAt(json, 'targetPort') || port;
    const appProtocol = knownAppProtocol(stringAt(json, 'appProtocol'));
    return { prop, port, target, name: stringAt(json, 'name') ?? '', protocol: stringAt(json, 'protocol') ?? 'TCP', appProtocol };
  });
}

export function resolvePorts(stated: readonly StatedPort[], pod: PortOwner, health: HealthFacts): PortFacts[] {
  const taken = new Set<string>();
  return stated.map(({ prop, name, port, target, protocol: fixed, appProtocol }) => {
    const candidates = fixed ? { ...pod, ports: pod.ports.filter(({ protocol }) => protocol === fixed) } : pod;
    const found = targetPort(`${prop}.${fixed ? 'targetPort' : 'target'}`, target, candidates);
    const protocol = fixed ?? found.protocol;
    if (taken.has(`${port}/${protocol}`)) throw invalid(`${prop}.port`, port, `an earlier ${protocol} port has that number too; give each its own`);
    taken.add(`${port}/${protocol}`);
    return { name, port, targetPort: found.number, protocol, appProtocol: knownAppProtocol(appProtocol) ?? provenProtocol(found.number, health) };
  });
}

/** The Service port for a check on `podPort`, unless a served port already leads there. */
export function healthPortEntry(podPort: number | undefined, chosen: number | undefined, ports: readonly PortFacts[]): Json | undefined {
  const tcp = ports.filter(({ protocol }) => protocol === 'TCP');
  if (podPort === undefined || tcp.some((served) => served.targetPort === podPort)) return undefined;
  const port = chosen ?? podPort;
  const clash = tcp.find((served) => served.port === port);
  if (clash) throw new Error(`the health port and port ${show(clash.name)} would both be ${port} on the Service: set healthPort to a free number`);
  if (ports.some(({ name }) => name === '')) throw new Error('the health port cannot be listed beside a port without a name: name the existing port');
  const name = ports.some((served) => served.name === HEALTH_PORT_NAME) ? `${HEALTH_PORT_NAME}-${port}` : HEALTH_PORT_NAME;
  return { name, port, protocol: 'TCP', targetPort: podPort };
}

/** A port seldom speaks both with and without TLS, and a balancer that picks the wrong one fails every request to a healthy pod. */
export function requireOneScheme({ targetPort: podPort, appProtocol }: PortFacts, { readiness: { port, protocol } }: HealthFacts): void {
  if (port !== podPort || (protocol !== CheckProtocol.HTTP && protocol !== CheckProtocol.HTTPS)) return;
  const { tls } = speechOf(appProtocol);
  if (tls === (protocol === CheckProtocol.HTTPS)) return;
  throw invalid('appProtocol', appProtocol, `that is ${tls ? 'over' : 'without'} TLS, but health.readiness asks the same port ${tls ? 'without' : 'over'} TLS; `
    + `change appProtocol, or use Check.${tls ? 'https' : 'http'}()`);
}

function provenProtocol(podPort: number, { readiness }: HealthFacts): string {
  if (readiness.port !== podPort) return AppProtocol.HTTP;
  if (readiness.protocol === CheckProtocol.HTTPS) return AppProtocol.HTTPS;
  return readiness.protocol === CheckProtocol.GRPC ? AppProtocol.GRPC : AppProtocol.HTTP;
}
