import type { ApiObject, ApiObjectMetadata, ApiObjectMetadataDefinition, JsonPatch } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { IServiceBalancer, requireBalancer } from './balancer';
import type { BackendFacts, ServiceFacts } from './balancer-facts';
import type { BackendObject, BackendSettings } from './balancer-settings';
import { healthFacts } from './health-facts';
import { namespaceInFront, requireSameNamespace } from './namespace';
import { AllowBalancerTrafficOptions, ingressRules, validatePeers } from './network-policy';
import { companionSpec, Front, planService, ServicePlan } from './service-plan';
import { existingPorts, resolvePorts, ServicePort, StatedPort, statePorts } from './service-ports';
import { adoptService, newService } from './write-service';
import { onlyProps, portNumber, show, showAll } from '../../spec/input';
import type { StatedCheck } from '../../spec/stated-check';
import { objectOf } from '../api-objects';
import { serviceName } from '../names';
import { blame } from '../rendering/blame';
import { DerivedObject } from '../rendering/derived-object';
import { Json, stringsAt, valueAt } from '../rendering/json';
import { Overlay } from '../rendering/overlay';
import { Synthesis } from '../rendering/synthesis';
import type { IProbedWorkload, ProbedWorkload } from '../workloads/probed-workload';
import { serviceSelector } from '../workloads/selector';

/** Props of `HealthCheckedService`. It has no health props: it reads those of its workload. */
export interface HealthCheckedServiceProps {
  /** The workload whose pods it selects. Its spec needs `readiness`. */
  readonly workload: IProbedWorkload;

  /**
   * The ports that it serves. The health port need not be among them.
   *
   * @default - those of `existing`; required without that
   */
  readonly ports?: ServicePort[];

  /**
   * An L4 balancer, which makes this a Service of type `LoadBalancer`.
   *
   * @default - a ClusterIP Service, or the type of `existing`
   */
  readonly balancer?: IServiceBalancer;

  /**
   * The number on the Service of a health port that is not otherwise served. It is listed only where that does not make it public.
   *
   * @default - the same number as on the pod
   */
  readonly healthPort?: number;

  /**
   * The name, labels and annotations of a new Service.
   *
   * @default - a generated name, in the workload's namespace
   */
  readonly metadata?: ApiObjectMetadata;

  /**
   * A Service made elsewhere, to adopt. It keeps its name, selector and ports.
   *
   * @default - a new Service is made
   */
  readonly existing?: IConstruct;

  /**
   * Whether balancers overrule annotations and fields of `existing` that differ from theirs.
   *
   * @default false
   */
  readonly replaceExisting?: boolean;
}

/** A Service for a probed workload. Balancers in front of it get their health checks from the workload's spec. */
export class HealthCheckedService extends Construct {
  /** The Service. */
  public readonly apiObject: ApiObject;

  private readonly workload: ProbedWorkload;
  private readonly readiness: StatedCheck;
  private readonly balancer?: IServiceBalancer;
  private readonly healthPort?: number;
  /** A Service is either made here, with these ports, or adopted. */
  private readonly ownPorts: readonly StatedPort[];
  private readonly adopted?: Overlay;
  private readonly fronts: Front[] = [];
  private readonly companions: { readonly object: ApiObject; readonly port?: number }[] = [];

  constructor(scope: Construct, id: string, props: HealthCheckedServiceProps) {
    super(scope, id);
    [this.workload, this.readiness] = blame(this, () => validate(props));
    this.balancer = props.balancer;
    this.healthPort = props.healthPort;
    this.ownPorts = props.existing ? [] : blame(this, () => statePorts(props.ports));
    this.adopted = blame(this, () => props.existing && this.adopt(props.existing, props.replaceExisting));
    this.apiObject = this.adopted?.object ?? blame(this, () => this.create(props.metadata));
    this.workload._addDelay(() => this._plan().shutdownDelay);
  }

  /** The Service's name. */
  public get name(): string {
    return this.apiObject.name;
  }

  /** The Service's labels and annotations. */
  public get metadata(): ApiObjectMetadataDefinition {
    return this.apiObject.metadata;
  }

  /** The ports that it serves, each with its name. A health port that the library adds is not among them. */
  public get ports(): ServicePort[] {
    return this._statedPorts().map(({ port, target, name, appProtocol }) => ({ port, target, name, appProtocol }));
  }

  /** Patches the Service's plain manifest after everything is derived. The guard sees the result. */
  public addJsonPatch(...patches: JsonPatch[]): void {
    (this.adopted ?? this.apiObject).addJsonPatch(...patches);
  }

  /**
   * An object that a balancer in front keeps for this Service, such as its `BackendConfig`. It exists once the Ingress or route does.
   *
   * @param port the Service port, where several have an object of that kind
   */
  public companion(kind: string, port?: number): ApiObject {
    const found = this.companions.filter((companion) => companion.object.kind === kind && (companion.port ?? port) === (port ?? companion.port));
    return blame(this, () => {
      if (found.length === 1) return found[0].object;
      const all = showAll(this.companions.map(({ object }) => object.node.id));
      throw new Error(found.length > 1
        ? `several ports have a ${kind}: give one of ${showAll(found.map((companion) => companion.port))}`
        : `there is no ${show(kind)}${port ? ` for port ${port}` : ''}: make the Ingress or route first (companions so far: ${all})`);
    });
  }

  /**
   * Writes a NetworkPolicy that admits every balancer in front, on both the serving and the check port.
   *
   * The first policy that selects a pod isolates it: other callers, pods in the cluster included, then need a policy of their own.
   */
  public allowBalancerTraffic(options: AllowBalancerTrafficOptions = {}): ApiObject {
    return blame(this, () => {
      validatePeers(options);
      if (this.node.tryFindChild('NetworkPolicy')) throw new Error('allowBalancerTraffic was already called: one call covers every balancer');
      const metadata = { name: `${this.name}-balancers`, namespace: this.metadata.namespace };
      return new DerivedObject(this, 'NetworkPolicy', { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata }, () => ({
        spec: {
          podSelector: { matchLabels: this.adopted ? valueAt(this.adopted.original(), 'spec', 'selector') : serviceSelector(this.workload._original()) },
          policyTypes: ['Ingress'],
          ingress: ingressRules(this._plan().demands, options),
        },
      }));
    });
  }

  /**
   * The ports as they are known before the pod is.
   *
   * @internal
   */
  public _statedPorts(): readonly StatedPort[] {
    const { adopted } = this;
    return adopted ? blame(this, () => existingPorts(adopted.original())) : this.ownPorts;
  }

  /** @internal */
  public _plan(): ServicePlan {
    return Synthesis.of(this).remember(this, () => blame(this, () => planService(this.facts(), this.balancer, this.fronts)));
  }

  /** @internal */
  public _addFront(construct: IConstruct, port: number, objects: readonly BackendObject[], configure: (backend: BackendFacts) => BackendSettings): void {
    if (this.fronts.some((front) => front.construct === construct && front.port === port)) return;
    const objectNames = Object.fromEntries(objects.map((object) => [object.kind, this.ensureCompanion(object, port).name]));
    this.fronts.push({ construct, port, objectNames, configure });
  }

  private create(metadata: ApiObjectMetadata | undefined): ApiObject {
    const namespace = namespaceInFront(this, metadata?.namespace, this.workload.apiObject);
    requireSameNamespace(namespace, 'workload', this.workload.apiObject);
    const object = new DerivedObject(this, 'Resource', { apiVersion: 'v1', kind: 'Service', metadata: { ...metadata, namespace } },
      (written) => newService(written, this._plan(), this._statedPorts(), this.workload._original()));
    serviceName('metadata.name', object.name);
    return object;
  }

  private adopt(existing: IConstruct, replaceExisting = false): Overlay {
    const object = objectOf('existing', existing, ['Service']);
    requireSameNamespace(object.metadata.namespace, 'workload', this.workload.apiObject);
    return new Overlay(this, object, (json) => adoptService(object, json, this._plan(), this.workload._original(), replaceExisting));
  }

  private facts(): ServiceFacts {
    const pod = this.workload._pod();
    const health = blame(this.workload, () => healthFacts(this.workload._health, this.readiness, pod));
    const original = this.adopted?.original();
    const existing = original && { annotations: stringsAt(original, 'metadata', 'annotations'), spec: valueAt(original, 'spec') as Json ?? {} };
    return { name: this.name, ports: resolvePorts(this._statedPorts(), pod, health), health, healthPort: this.healthPort, existing };
  }

  private ensureCompanion({ apiVersion, kind, perPort }: BackendObject, routedPort: number): ApiObject {
    const port = perPort ? routedPort : undefined;
    const earlier = this.companions.find((companion) => companion.object.kind === kind && companion.port === port);
    if (earlier) return earlier.object;
    const suffix = port === undefined ? '' : `-${port}`;
    const metadata = { name: `${this.name}${suffix}`, namespace: this.metadata.namespace };
    const object = new DerivedObject(this, `${kind}${suffix}`, { apiVersion, kind, metadata }, () => ({ spec: companionSpec(this._plan(), kind, metadata.name) }));
    this.companions.push({ object, port });
    return object;
  }
}

function validate(props: HealthCheckedServiceProps): [ProbedWorkload, StatedCheck] {
  onlyProps('props', props, props?.existing
    ? ['workload', 'existing', 'replaceExisting', 'balancer', 'healthPort']
    : ['workload', 'ports', 'balancer', 'healthPort', 'metadata']);
  if (typeof props.workload?.toProbedWorkload !== 'function') {
    throw new Error('workload has no health spec: use a ProbedDeployment, ProbedStatefulSet or ProbedDaemonSet, or wrap it in a ProbedWorkload');
  }
  if (props.balancer) requireBalancer(props.balancer, 'configureService', 'AwsNlb, GkeLoadBalancer or AzureLoadBalancer');
  if (props.healthPort !== undefined) portNumber('healthPort', props.healthPort);
  const workload = props.workload.toProbedWorkload();
  const { readiness } = workload._health;
  if (!readiness) throw new Error(`health.readiness of ${workload.node.path} is missing: a Service sends traffic to ready pods, so give it a readiness check`);
  return [workload, readiness];
}
