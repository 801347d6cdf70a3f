import { inClusterBackend } from './shared/in-cluster-backend';
import { speechOf } from '../constructs/networking/app-protocol';
import type { IRouteBalancer } from '../constructs/networking/balancer';
import type { BackendFacts, RouteFacts } from '../constructs/networking/balancer-facts';
import type { BackendSettings, RouteSettings } from '../constructs/networking/balancer-settings';
import { H2C_APP_PROTOCOL } from '../platforms/kubernetes/keys';

/**
 * A Gateway controller in the cluster that goes by readiness alone, such as Envoy Gateway or Traefik. It suits any spec.
 *
 * For a backend that speaks TLS, add a BackendTLSPolicy.
 */
export class ClusterGateway implements IRouteBalancer {
  public configureRoute(_route: RouteFacts): RouteSettings {
    return { grpcRoutes: true };
  }

  public configureRouteBackend(backend: BackendFacts): BackendSettings {
    const { tls, version } = speechOf(backend.port.appProtocol);
    return { ...inClusterBackend(backend), appProtocol: !tls && version !== 'HTTP1' ? H2C_APP_PROTOCOL : undefined };
  }
}
