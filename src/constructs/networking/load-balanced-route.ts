import type { ApiObject, ApiObjectMetadata } from 'cdk8s';
import { Construct } from 'constructs';
import { speechOf } from './app-protocol';
import { IRouteBalancer, requireBalancer } from './balancer';
import { hostsOf, metadataInFront, Route, routesByHost, StatedRoute, stateRoutes } from './routes';
import { GATEWAY_API_VERSION } from '../../platforms/kubernetes/keys';
import { invalid, onlyProps, show } from '../../spec/input';
import { dnsLabel } from '../names';
import { blame } from '../rendering/blame';
import { DerivedObject } from '../rendering/derived-object';
import { Json, sameJson } from '../rendering/json';

/** Gateway API's limit on the rules of a route, and on its host names. */
const MAX_ITEMS = 16;

/** Props of `LoadBalancedRoute`. It has no health props: each backend's check comes from the workload behind it. */
export interface LoadBalancedRouteProps {
  /** The controller of the Gateway, such as `new GkeGateway()`. */
  readonly balancer: IRouteBalancer;

  /** The name of a Gateway that exists. */
  readonly gatewayName: string;

  /**
   * The Gateway's namespace. Its listeners must allow routes from this one.
   *
   * @default - the route's namespace
   */
  readonly gatewayNamespace?: string;

  /**
   * The name of the one listener to attach to.
   *
   * @default - every listener that fits
   */
  readonly listenerName?: string;

  /** Which requests go to which Service. For a GRPCRoute a path is `/`, `/package.Service` or `/package.Service/Method`. */
  readonly routes: Route[];

  /**
   * The name, labels and annotations of the route objects.
   *
   * @default - a generated name, in the namespace of the backends
   */
  readonly metadata?: ApiObjectMetadata;
}

interface RouteObject {
  readonly kind: string;
  readonly hosts: (string | undefined)[];
  readonly rules: Json[];
}

/** Gateway API routes whose controller checks each backend as that backend's workload says. */
export class LoadBalancedRoute extends Construct {
  /**
   * The route objects. The rules of one apply to all of its hosts, so hosts that are routed differently get one each.
   *
   * Each is an HTTPRoute, or a GRPCRoute where the platform has those and all its ports state a gRPC `appProtocol`.
   */
  public readonly apiObjects: ApiObject[] = [];

  constructor(scope: Construct, id: string, props: LoadBalancedRouteProps) {
    super(scope, id);
    blame(this, () => {
      validate(props);
      const { balancer, gatewayName } = props;
      const routes = stateRoutes(props.routes);
      const metadata = metadataInFront(this, props.metadata, routes);
      const settings = balancer.configureRoute({ gatewayName, hosts: hostsOf(routes) });
      const parentRefs = [{ name: gatewayName, namespace: props.gatewayNamespace, sectionName: props.listenerName }];

      for (const { kind, hosts, rules } of routeObjects(routes, settings.grpcRoutes ?? false)) {
        const [first] = this.apiObjects;
        const suffix = hosts[0] === undefined ? 'any-host' : String(hosts[0]).replace('*', 'wildcard');
        const name = first ? `${first.name}-${suffix}` : metadata.name;
        const spec = { parentRefs, hostnames: hosts[0] === undefined ? undefined : hosts, rules };
        const object = { apiVersion: GATEWAY_API_VERSION, kind, metadata: name === undefined ? metadata : { ...metadata, name } };
        this.apiObjects.push(new DerivedObject(this, first ? suffix : 'Resource', object, () => ({ spec })));
      }
      for (const { service, port } of routes) {
        service._addFront(this, port, settings.backendObjects ?? [], (backend) => balancer.configureRouteBackend(backend));
      }
    });
  }
}

function validate(props: LoadBalancedRouteProps): void {
  onlyProps('props', props, ['balancer', 'gatewayName', 'gatewayNamespace', 'listenerName', 'routes', 'metadata']);
  requireBalancer(props.balancer, 'configureRoute', 'GkeGateway, AwsGateway or ClusterGateway');
  if (!props.gatewayName || String(props.gatewayName).includes('/')) {
    throw invalid('gatewayName', props.gatewayName, "give a Gateway's name, and its namespace in gatewayNamespace");
  }
  if (props.gatewayNamespace !== undefined) dnsLabel('gatewayNamespace', props.gatewayNamespace);
  if (props.listenerName === '') throw invalid('listenerName', '', "give a listener's name, or leave it out");
  if (!props.routes?.length) throw new Error('routes is empty: give at least one route');
}

function routeObjects(all: readonly StatedRoute[], hasGrpcRoutes: boolean): RouteObject[] {
  const objects: RouteObject[] = [];
  for (const [host, routes] of routesByHost(all)) {
    if (routes.length > MAX_ITEMS) {
      throw new Error(`routes has ${routes.length} paths for ${host ? show(host) : 'any host'}: a route takes ${MAX_ITEMS}, so move some to a second LoadBalancedRoute`);
    }
    const isGrpc = hasGrpcRoutes && routes.every(({ appProtocol }) => speechOf(appProtocol).version === 'GRPC');
    const kind = isGrpc ? 'GRPCRoute' : 'HTTPRoute';
    const rules = routes.map((route) => ({
      matches: isGrpc ? methodMatches(route) : [{ path: { type: 'PathPrefix', value: route.path } }],
      backendRefs: [{ name: route.service.name, port: route.port }],
    }));
    const twin = host !== undefined && objects.find((other) => other.hosts.length < MAX_ITEMS && sameJson(other.rules, rules));
    if (twin) twin.hosts.push(host);
    else objects.push({ kind, hosts: [host], rules });
  }
  return objects;
}

function methodMatches({ prop, path }: StatedRoute): Json[] | undefined {
  if (path === '/') return undefined;
  const [, service, method] = /^\/([a-z_]\w*(?:\.[a-z_]\w*)*)(?:\/([a-z_]\w*)?)?$/i.exec(path) ?? [];
  if (!service) throw invalid(`${prop}.path`, path, 'its backend is gRPC, so use "/package.Service" or "/package.Service/Method"');
  return [{ method: { type: 'Exact', service, method } }];
}
