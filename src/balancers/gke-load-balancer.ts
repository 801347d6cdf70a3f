import { exposure, liveClass, nodeDelay, nodeFlows, SERVICE_BALANCER_PROPS } from './shared/node-targets';
import { reserve } from './shared/reserve';
import type { ServiceBalancerOptions } from './traffic-policy';
import type { IServiceBalancer } from '../constructs/networking/balancer';
import type { ServiceFacts } from '../constructs/networking/balancer-facts';
import type { ServiceSettings } from '../constructs/networking/balancer-settings';
import { INTERNAL_LOAD_BALANCER_TYPE, LOAD_BALANCER_CLASS, SERVICE_ANNOTATION } from '../platforms/gke/keys';
import { L4_TIMING } from '../platforms/gke/limits';
import { invalid, onlyProps } from '../spec/input';

const { loadBalancerType, oldLoadBalancerType, backendServiceBased } = SERVICE_ANNOTATION;

/** Props of `GkeLoadBalancer`. */
export interface GkeLoadBalancerProps extends ServiceBalancerOptions {
  /**
   * Whether the balancer is reachable only inside the VPC.
   *
   * @default false
   */
  readonly internal?: boolean;
}

/** Google's passthrough Network Load Balancer. It checks nodes, which know of readiness, so it suits any spec. */
export class GkeLoadBalancer implements IServiceBalancer {
  constructor(private readonly props: GkeLoadBalancerProps = {}) {}

  public configureService(service: ServiceFacts): ServiceSettings {
    onlyProps('GkeLoadBalancer', this.props, ['internal', ...SERVICE_BALANCER_PROPS]);
    const { internal = false } = this.props;
    const exposed = exposure(this.props, service);
    const className = liveClass(service);
    if (className !== undefined && className !== (internal ? LOAD_BALANCER_CLASS.internal : LOAD_BALANCER_CLASS.external)) {
      throw invalid('the loadBalancerClass of existing', className, `it cannot change, and does not suit GkeLoadBalancer with internal: ${internal}; make a new Service`);
    }
    // A live external balancer cannot be turned into one with a backend service.
    const isNew = service.existing?.spec.type !== 'LoadBalancer';
    // GKE's older controller has the slower timing under either policy.
    const { interval, unhealthyThreshold } = L4_TIMING.Cluster;
    return {
      annotations: internal ? { [loadBalancerType]: INTERNAL_LOAD_BALANCER_TYPE } : { [backendServiceBased]: isNew ? 'enabled' : undefined },
      reservedAnnotations: {
        ...exposed.reservedAnnotations,
        ...reserve(internal ? [] : [loadBalancerType, oldLoadBalancerType], "GkeLoadBalancer's prop internal decides that"),
      },
      spec: exposed.spec,
      shutdownDelaySeconds: nodeDelay(exposed, interval * unhealthyThreshold),
      flows: nodeFlows(exposed, service.ports),
    };
  }
}
