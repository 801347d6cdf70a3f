import { cidrs } from '../../constructs/names';
import type { PortFacts, ServiceFacts } from '../../constructs/networking/balancer-facts';
import { Flow, Peer } from '../../constructs/networking/balancer-settings';
import { SOURCE_RANGES_ANNOTATION } from '../../platforms/kubernetes/keys';
import { oneOf } from '../../spec/input';
import { ServiceBalancerOptions, TrafficPolicy } from '../traffic-policy';

export const SERVICE_BALANCER_PROPS = ['externalTrafficPolicy', 'sourceRanges'];

/** Under Cluster the node stays healthy, and only kube-proxy has to learn that a pod is going. */
const CLUSTER_DELAY = 10;
/** Under Local a balancer goes on sending to a node for about this long after it finds the node unhealthy. */
const LOCAL_LAG = 40;

export interface Exposure {
  readonly isLocal: boolean;
  readonly spec: { readonly externalTrafficPolicy: TrafficPolicy; readonly loadBalancerSourceRanges?: string[] };
  readonly reservedAnnotations: Record<string, string>;
}

export function exposure(options: ServiceBalancerOptions, { existing }: ServiceFacts): Exposure {
  const kept = existing?.spec.externalTrafficPolicy === TrafficPolicy.LOCAL ? TrafficPolicy.LOCAL : TrafficPolicy.CLUSTER;
  const externalTrafficPolicy = oneOf('externalTrafficPolicy', options.externalTrafficPolicy, Object.values(TrafficPolicy)) ?? kept;
  return {
    isLocal: externalTrafficPolicy === TrafficPolicy.LOCAL,
    spec: { externalTrafficPolicy, loadBalancerSourceRanges: cidrs('sourceRanges', options.sourceRanges) },
    reservedAnnotations: options.sourceRanges ? { [SOURCE_RANGES_ANNOTATION]: "the balancer's sourceRanges says the same thing" } : {},
  };
}

/** @param timeToFailure how long the balancer takes to find a node unhealthy */
export function nodeDelay({ isLocal }: Exposure, timeToFailure: number): number {
  return isLocal ? timeToFailure + LOCAL_LAG : CLUSTER_DELAY;
}

export function nodeFlows(exposed: Exposure, ports: readonly PortFacts[]): Flow[] {
  return ports.map((port) => (exposed.isLocal ? clientFlow(exposed, port) : { port: port.targetPort, protocol: port.protocol, peer: Peer.NODES }));
}

export function clientFlow({ spec }: Exposure, { targetPort, protocol }: PortFacts): Flow {
  return { port: targetPort, protocol, peer: Peer.CLIENTS, cidrs: spec.loadBalancerSourceRanges };
}

/** The class of an adopted Service that already has a balancer. It can never change. */
export function liveClass({ existing }: ServiceFacts): unknown {
  return existing?.spec.type === 'LoadBalancer' ? existing.spec.loadBalancerClass : undefined;
}
