import type { ApiObjectMetadata } from 'cdk8s';
import type { Construct } from 'constructs';
import { KNOWN_APP_PROTOCOLS, knownAppProtocol } from './app-protocol';
import type { HealthCheckedService } from './health-checked-service';
import { namespaceInFront, requireSameNamespace } from './namespace';
import { invalid, onlyProps, show, showAll, urlPath } from '../../spec/input';
import { hostName } from '../names';

/** A port of a Service that requests go to. */
export interface Backend {
  /** The Service. It must be in the same namespace. */
  readonly service: HealthCheckedService;

  /**
   * The number or name of one of the Service's ports.
   *
   * @default - its port, if it serves exactly one
   */
  readonly port?: string | number;
}

/** Which requests go to a backend. */
export interface Route extends Backend {
  /**
   * The host, which may start with `*.`.
   *
   * @default - any host that no other route names
   */
  readonly host?: string;

  /**
   * A prefix of whole path segments: `/api` takes `/api` and `/api/users`, but not `/apis`.
   *
   * @default "/"
   */
  readonly path?: string;
}

export interface StatedBackend {
  readonly prop: string;
  readonly service: HealthCheckedService;
  readonly port: number;
  /** Only if the port states one. */
  readonly appProtocol?: string;
}

export interface StatedRoute extends StatedBackend {
  readonly host?: string;
  readonly path: string;
}

export function stateRoutes(routes: readonly Route[]): StatedRoute[] {
  const stated = routes.map((route, index): StatedRoute => {
    const prop = `routes[${index}]`;
    onlyProps(prop, route, ['host', 'path', 'service', 'port']);
    const path = urlPath(`${prop}.path`, route.path ?? '/');
    if (/[*?]|\/\/|%2f|\/\.\.?(\/|$)/i.test(path)) throw invalid(`${prop}.path`, path, 'a path is a plain prefix, such as "/api"; leave out wildcards, queries and empty or dot segments');
    const backend = stateBackend(prop, route);
    return { host: route.host === undefined ? undefined : hostName(`${prop}.host`, route.host), path, ...backend };
  });
  for (const route of stated) {
    const first = stated.find(({ host, path }) => host === route.host && path.replace(/\/$/, '') === route.path.replace(/\/$/, ''))!;
    if (first !== route) throw invalid(`${route.prop}.path`, route.path, `${first.prop} has the same host and path; change or remove one`);
  }
  return stated;
}

export function stateBackend(prop: string, { service, port: wanted }: Backend): StatedBackend {
  if (typeof service?._statedPorts !== 'function') throw new Error(`${prop}.service is no HealthCheckedService: make one, or adopt a Service with its existing prop`);
  const ports = service._statedPorts();
  const matching = ports.filter(({ name, port }) => wanted === undefined || wanted === name || wanted === port);
  if (new Set(matching.map(({ port }) => port)).size !== 1) {
    const served = ports.map(({ name, port }) => (name ? `${show(name)} (${port})` : port)).join(', ');
    throw new Error(`${prop}.port is ${wanted === undefined ? 'missing' : show(wanted)}: use one of the ports of Service ${show(service.name)}: ${served}`);
  }
  const [{ port, appProtocol, prop: portProp }] = matching;
  if (appProtocol !== undefined && !knownAppProtocol(appProtocol)) {
    throw invalid(`${portProp}.appProtocol of ${service.node.path}`, appProtocol, `${prop} leads there, so use one of ${showAll(KNOWN_APP_PROTOCOLS)}`);
  }
  return { prop, service, port, appProtocol: knownAppProtocol(appProtocol) };
}

/** The metadata of an Ingress or route, in the one namespace that all its backends are in. */
export function metadataInFront(construct: Construct, metadata: ApiObjectMetadata | undefined, backends: readonly StatedBackend[]): ApiObjectMetadata {
  const namespace = namespaceInFront(construct, metadata?.namespace, backends[0].service.apiObject);
  for (const { prop, service } of backends) requireSameNamespace(namespace, `${prop}.service`, service.apiObject);
  return { ...metadata, namespace };
}

/** The routes of each host. Exact hosts come first and routes for any host last, since some controllers take the first rule that fits. */
export function routesByHost(routes: readonly StatedRoute[]): [string | undefined, StatedRoute[]][] {
  const breadth = (host: string | undefined) => (host === undefined ? 2 : Number(String(host).startsWith('*')));
  const hosts = [...new Set(routes.map(({ host }) => host))].sort((a, b) => breadth(a) - breadth(b));
  return hosts.map((host) => [host, routes.filter((route) => route.host === host)]);
}

export function hostsOf(routes: readonly StatedRoute[]): string[] {
  return [...new Set(routes.flatMap(({ host }) => host ?? []))];
}
