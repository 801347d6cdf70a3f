import type { Cloud } from '../model/check';
import { groupBy, unique } from '../model/collections';
import type { KubeObject } from '../model/object';
import type { Cluster } from '../model/resolution';

const SIGNS: readonly (readonly [Cloud, RegExp])[] = [
  ['gke', /^gce(:|$|-internal)|^gke-l7-|(^|\.)cloud\.google\.com(\/|$)|^networking\.gke\.io|^kubernetes\.io\/ingress\.(global|regional)-static-ip|^ingress\.gcp\./],
  ['aws', /^aws:|^alb$|\.k8s\.aws(\/|$)|^eks\.amazonaws\.com|^alb\.ingress\.kubernetes\.io\/|\/aws-load-balancer-/],
  ['azure', /^azure:|^service\.beta\.kubernetes\.io\/(azure-|port_\d)|\.azure\.com$/],
];

/**
 * Tells the cloud of an object that does not show its own: the one that the caller named, or else that of the Nodes,
 * or else the only one that other objects of the same file or chart point to.
 */
export function cloudFinder({ objects, platform }: Cluster): (object: KubeObject) => Cloud | undefined {
  const known = platform ?? onlyCloud(objects.ofKind('', 'Node').map((node) => node.spec.get('providerID').text ?? ''));
  if (known) return () => known;
  let byScope: Map<string, KubeObject[]> | undefined;
  const found = new Map<string, Cloud | undefined>();
  return ({ manifest: { scope } }) => {
    byScope ??= groupBy(objects.all, (object) => object.manifest.scope);
    if (!found.has(scope)) found.set(scope, onlyCloud(byScope.get(scope)?.flatMap(signsOf) ?? []));
    return found.get(scope);
  };
}

function signsOf({ kind, group, spec, annotations }: KubeObject): string[] {
  if (kind !== 'Service' && kind !== 'Ingress' && kind !== 'Gateway') return [group];
  const classes = [spec.get('loadBalancerClass'), spec.get('ingressClassName'), spec.get('gatewayClassName'), annotations.get('kubernetes.io/ingress.class')];
  return [...annotations.keys(), ...classes.flatMap((field) => field.text ?? [])];
}

function onlyCloud(texts: readonly string[]): Cloud | undefined {
  const distinct = unique(texts);
  const clouds = SIGNS.filter(([, pattern]) => distinct.some((text) => pattern.test(text)));
  return clouds.length === 1 ? clouds[0][0] : undefined;
}
