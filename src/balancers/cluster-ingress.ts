import { inClusterBackend } from './shared/in-cluster-backend';
import type { IIngressBalancer } from '../constructs/networking/balancer';
import type { BackendFacts, IngressFacts } from '../constructs/networking/balancer-facts';
import type { BackendSettings, IngressSettings } from '../constructs/networking/balancer-settings';
import { ALB_INGRESS_CLASS } from '../platforms/aws/keys';
import { INGRESS_CLASS } from '../platforms/gke/keys';
import { invalid, onlyProps } from '../spec/input';

/** Props of `ClusterIngress`. */
export interface ClusterIngressProps {
  /**
   * The IngressClass, such as `traefik`.
   *
   * @default - the cluster's default class
   */
  readonly className?: string;
}

/**
 * A controller in the cluster that goes by readiness alone, such as Traefik. It suits any spec.
 *
 * For a backend that is not plain HTTP, add the controller's own annotation.
 */
export class ClusterIngress implements IIngressBalancer {
  constructor(private readonly props: ClusterIngressProps = {}) {}

  public configureIngress(_ingress: IngressFacts): IngressSettings {
    onlyProps('ClusterIngress', this.props, ['className']);
    const { className } = this.props;
    if (className === ALB_INGRESS_CLASS || Object.values<string | undefined>(INGRESS_CLASS).includes(className)) {
      throw invalid('className', className, `that balancer has health checks of its own; use ${className === ALB_INGRESS_CLASS ? 'AwsAlb' : 'GkeIngress'}`);
    }
    return { className };
  }

  public configureIngressBackend(backend: BackendFacts): BackendSettings {
    return inClusterBackend(backend);
  }
}
