import type { ApiObject, ApiObjectMetadata, ApiObjectMetadataDefinition, JsonPatch } from 'cdk8s';
import { Construct } from 'constructs';
import { AppProtocol } from './app-protocol';
import { IIngressBalancer, requireBalancer } from './balancer';
import type { IngressTls } from './balancer-facts';
import type { IngressSettings } from './balancer-settings';
import { mergeAnnotations, refuseHandWritten } from './merge-annotations';
import { Backend, hostsOf, metadataInFront, Route, routesByHost, stateBackend, StatedBackend, StatedRoute, stateRoutes } from './routes';
import { onlyProps, show, showAll } from '../../spec/input';
import { hostName } from '../names';
import { blame, ConstructError } from '../rendering/blame';
import { Derived, DerivedObject } from '../rendering/derived-object';
import type { Json } from '../rendering/json';

/** Props of `LoadBalancedIngress`. It has no health props: each backend's check comes from the workload behind it. */
export interface LoadBalancedIngressProps {
  /** The controller that serves it, such as `new GkeIngress()`. */
  readonly balancer: IIngressBalancer;

  /**
   * Which requests go to which Service.
   *
   * @default - all go to `defaultBackend`
   */
  readonly routes?: Route[];

  /**
   * Where requests go that match no route.
   *
   * @default - the controller answers 404
   */
  readonly defaultBackend?: Backend;

  /**
   * The certificates to serve.
   *
   * @default - only those that the balancer's props give
   */
  readonly tls?: IngressTls[];

  /**
   * The Ingress's name, labels and annotations.
   *
   * @default - a generated name, in the namespace of the backends
   */
  readonly metadata?: ApiObjectMetadata;
}

/** An Ingress whose balancer checks each backend as that backend's workload says. */
export class LoadBalancedIngress extends Construct {
  /** The Ingress. */
  public readonly apiObject: ApiObject;

  private readonly balancer: IIngressBalancer;
  private readonly routes: readonly StatedRoute[];
  private readonly defaultBackend?: StatedBackend;
  private readonly tls: IngressTls[];
  private readonly companions: ApiObject[];

  constructor(scope: Construct, id: string, props: LoadBalancedIngressProps) {
    super(scope, id);
    blame(this, () => validate(props));
    this.balancer = props.balancer;
    this.routes = blame(this, () => stateRoutes(props.routes ?? []));
    this.defaultBackend = blame(this, () => props.defaultBackend && stateBackend('defaultBackend', props.defaultBackend));
    const hosts = hostsOf(this.routes);
    this.tls = (props.tls ?? []).map((entry) => ({ ...entry, hosts: entry.hosts ?? (hosts.length > 0 ? hosts : undefined) }));

    const metadata = blame(this, () => metadataInFront(this, props.metadata, this.backends));
    this.apiObject = new DerivedObject(this, 'Resource', { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata }, (written) => this.derive(written));
    const declared = blame(this, () => this.settings(metadata.annotations ?? {}, ({ appProtocol }) => appProtocol));
    this.companions = (declared.objects ?? []).map(({ apiVersion, kind, spec }) =>
      new DerivedObject(this, kind, { apiVersion, kind, metadata: { name: this.name, namespace: metadata.namespace } }, () => ({ spec })));
    for (const { service, port } of this.backends) {
      service._addFront(this, port, declared.backendObjects ?? [], (backend) => this.balancer.configureIngressBackend(backend));
    }
  }

  /** The Ingress's name. */
  public get name(): string {
    return this.apiObject.name;
  }

  /** The Ingress's labels and annotations. */
  public get metadata(): ApiObjectMetadataDefinition {
    return this.apiObject.metadata;
  }

  /** Patches the Ingress's plain manifest after everything is derived. The guard sees the result. */
  public addJsonPatch(...patches: JsonPatch[]): void {
    this.apiObject.addJsonPatch(...patches);
  }

  /** An object that the balancer keeps for this Ingress, such as its `FrontendConfig`. Those of a backend belong to its Service. */
  public companion(kind: string): ApiObject {
    const found = this.companions.find((object) => object.kind === kind);
    if (!found) throw new ConstructError(this, `there is no ${show(kind)} (its companions: ${showAll(this.companions.map((object) => object.kind))})`);
    return found;
  }

  private get backends(): readonly StatedBackend[] {
    return this.defaultBackend ? [...this.routes, this.defaultBackend] : this.routes;
  }

  private settings(annotations: Record<string, string>, appProtocolOf: (backend: StatedBackend) => string | undefined): IngressSettings {
    const appProtocols = this.backends.map((backend) => appProtocolOf(backend) ?? AppProtocol.HTTP);
    return this.balancer.configureIngress({ name: this.name, hosts: hostsOf(this.routes), tls: this.tls, annotations, appProtocols });
  }

  private derive(annotations: Record<string, string>): Derived {
    const settings = this.settings(annotations, ({ service, port }) =>
      service._plan().backends.find((backend) => backend.port.port === port)?.port.appProtocol);
    const sources = [{ source: "the Ingress's balancer", settings }];
    refuseHandWritten(annotations, sources);
    const rules = routesByHost(this.routes).map(([host, routes]) => ({
      host,
      http: { paths: routes.map((route) => ({ path: route.path, pathType: 'Prefix', backend: backendJson(route) })) },
    }));
    return {
      annotations: mergeAnnotations(sources),
      spec: {
        ingressClassName: settings.className,
        defaultBackend: this.defaultBackend && backendJson(this.defaultBackend),
        rules: rules.length > 0 ? rules : undefined,
        tls: this.tls.length > 0 ? this.tls : undefined,
      },
    };
  }
}

function validate(props: LoadBalancedIngressProps): void {
  onlyProps('props', props, ['balancer', 'routes', 'defaultBackend', 'tls', 'metadata']);
  requireBalancer(props.balancer, 'configureIngress', 'GkeIngress, AwsAlb or ClusterIngress');
  if (!props.routes?.length && !props.defaultBackend) throw new Error('routes is empty: give at least one route, or a defaultBackend');
  if (props.defaultBackend) onlyProps('defaultBackend', props.defaultBackend, ['service', 'port']);
  props.tls?.forEach((entry, index) => {
    onlyProps(`tls[${index}]`, entry, ['hosts', 'secretName']);
    entry.hosts?.forEach((host, position) => hostName(`tls[${index}].hosts[${position}]`, host));
  });
}

function backendJson({ service, port }: StatedBackend): Json {
  return { service: { name: service.name, port: { number: port } } };
}
