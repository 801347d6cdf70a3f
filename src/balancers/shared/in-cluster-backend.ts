import type { BackendFacts } from '../../constructs/networking/balancer-facts';
import { BackendSettings, Peer } from '../../constructs/networking/balancer-settings';

/** Long enough for a controller to see the endpoint go and reload. */
const CONTROLLER_DELAY = 10;

/** A controller in the cluster follows the endpoints, and so readiness. It has no check of its own. */
export function inClusterBackend({ port }: BackendFacts): BackendSettings {
  return { shutdownDelaySeconds: CONTROLLER_DELAY, flows: [{ port: port.targetPort, peer: Peer.CONTROLLER }] };
}
