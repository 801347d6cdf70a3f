import { append, compareText, groupBy, unique } from './collections';
import type { Manifest } from './manifest';
import { KubeObject } from './object';
import { nearestCopy } from './scope';

/** The objects of the input by kind and by name, in an order that does not depend on the order of the documents. */
export class ObjectIndex {
  readonly all: readonly KubeObject[];
  private readonly byKind = new Map<string, KubeObject[]>();
  private readonly byName = new Map<string, KubeObject[]>();
  private readonly byBareName = new Map<string, Map<string, KubeObject[]>>();

  constructor(manifests: readonly Manifest[], namespace: string | undefined, matters: (object: KubeObject) => boolean) {
    const objects = manifests.map((manifest) => new KubeObject(manifest, namespace)).filter(matters);
    const unstated = impliedNamespace(objects);
    for (const object of objects) {
      object.namespace = object.isClusterScoped ? '' : object.statedNamespace ?? unstated;
      append(this.byName, nameKey(object.group, object.kind, object.namespace, object.name), object);
    }
    const all: KubeObject[] = [];
    for (const key of [...this.byName.keys()].sort()) {
      const copies = withoutPatches(this.byName.get(key) ?? []);
      this.byName.set(key, copies);
      for (const object of copies) {
        object.copies = copies;
        append(this.byKind, `${object.group}/${object.kind}`, object);
        all.push(object);
      }
    }
    this.all = all;
  }

  ofKind(group: string, kind: string): readonly KubeObject[] {
    return this.byKind.get(`${group}/${kind}`) ?? [];
  }

  /** The object that a reference in `from` means. Pass `''` as the namespace of a kind that has none. */
  find(from: KubeObject, group: string, kind: string, name: string | undefined, namespace = from.namespace): KubeObject | undefined {
    const copies = name === undefined ? undefined : this.byName.get(nameKey(group, kind, namespace, name));
    return copies && nearestCopy(from, copies);
  }

  /** The objects of a kind and name, in whatever namespace. */
  named(group: string, kind: string, name: string): readonly KubeObject[] {
    const key = `${group}/${kind}`;
    if (!this.byBareName.has(key)) this.byBareName.set(key, groupBy(this.ofKind(group, kind), (object) => object.name));
    return this.byBareName.get(key)?.get(name) ?? [];
  }
}

function nameKey(group: string, kind: string, namespace: string, name: string): string {
  return `${namespace}\0${name}\0${kind}\0${group}`;
}

/** Helm charts often state the release's namespace on some objects and not on others. */
function impliedNamespace(objects: readonly KubeObject[]): string {
  const stated = objects.filter((object) => object.statedNamespace !== undefined);
  const namespaces = unique(stated.map((object) => object.statedNamespace));
  if (namespaces.length !== 1) return 'default';
  const scopes = new Set(stated.map((object) => object.manifest.scope));
  const mixed = objects.some((object) => !object.isClusterScoped && object.statedNamespace === undefined && scopes.has(object.manifest.scope));
  return (mixed && namespaces[0]) || 'default';
}

/** A kustomize folder holds fragments beside the objects that they patch. A fragment alone proves nothing. */
function withoutPatches(copies: KubeObject[]): KubeObject[] {
  if (copies.length === 1) return copies;
  const whole = copies.filter((copy) => !isFragment(copy));
  return (whole.length > 0 ? whole : copies).sort((a, b) => compareText(a.manifest.scope, b.manifest.scope) || compareText(content(a), content(b)));
}

function isFragment({ kind, spec }: KubeObject): boolean {
  if (['Deployment', 'StatefulSet', 'DaemonSet'].includes(kind)) return !spec.get('selector').isSet;
  if (kind === 'Service') return !spec.get('selector').isSet;
  return !spec.isSet && kind === 'Ingress';
}

function content(object: KubeObject): string {
  try {
    return JSON.stringify(object.manifest.data);
  } catch {
    // YAML anchors can make an object contain itself.
    return '';
  }
}
