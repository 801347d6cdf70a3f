import { ApiObject, JsonPatch } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Json } from './json';

/** How this library holds an object that it made or attached to. */
export interface Managed {
  /** The construct that answers for the object. */
  readonly owner: IConstruct;
  /** What the object will render as. Never output: a validation may still change the object. */
  preview(): Json;
}

const managed = new WeakMap<IConstruct, Managed>();
const sources = new WeakMap<Json, ApiObject>();

export function manage(object: ApiObject, holder: Managed): void {
  const other = managed.get(object);
  if (other) throw new Error(`${object.kind} ${object.name} already gets its health from ${other.owner.node.path}: state it all there`);
  managed.set(object, holder);
}

export function managerOf(object: IConstruct): Managed | undefined {
  return managed.get(object);
}

/** Notes which object some output is, since a patch may change its name. */
export function outputFrom(object: ApiObject, json: Json): Json {
  sources.set(json, object);
  return json;
}

export function sourceOf(json: unknown): ApiObject | undefined {
  return sources.get(json as Json);
}

export function applyPatches(json: Json, patches: readonly JsonPatch[]): Json {
  return patches.reduce((document, patch) => {
    try {
      return JsonPatch.apply(document, patch);
    } catch (cause) {
      throw new Error(`addJsonPatch cannot apply ${JSON.stringify(patch)}: make sure that the parent of its path exists`, { cause });
    }
  }, json);
}
