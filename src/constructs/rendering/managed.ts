import { ApiObject, JsonPatch } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Json } from './json';

/** How this library holds an object that it made or attached to. */
export interface Managed {
  /** The construct that answers for the object. */
  readonly owner: IConstruct;
  /** What the object will render as, to be read only. Never output: a validation may still change the object. */
  preview(): Json;
  /** Adds patches that apply after all that is derived. */
  addJsonPatch(...patches: JsonPatch[]): void;
}

const managed = new WeakMap<ApiObject, Managed>();

export function manage(object: ApiObject, holder: Managed): void {
  const other = managed.get(object);
  if (other) throw new Error(`${object.kind} ${object.name} already gets its health from ${other.owner.node.path}: state it all there`);
  managed.set(object, holder);
}

export function managerOf(object: ApiObject): Managed | undefined {
  return managed.get(object);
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
