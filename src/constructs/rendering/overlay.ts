import { ApiObject, JsonPatch } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { blame } from './blame';
import { copy, Json } from './json';
import { look, settleSpread } from './look';
import { Synthesis } from './synthesis';

const overlays = new WeakMap<ApiObject, Overlay>();

/**
 * Edits an object after it has rendered itself. A JsonPatch cannot do that job: on generated classes
 * it passes through a serializer that drops named ports and any field newer than the class.
 */
export class Overlay {
  static of(object: ApiObject): Overlay | undefined {
    return overlays.get(object);
  }

  /** The object before the edit. It is shared within a synthesis, so it must not be changed. */
  readonly original: () => Json;
  private readonly patches: JsonPatch[] = [];

  constructor(readonly owner: IConstruct, readonly object: ApiObject, private readonly edit: (json: Json) => void) {
    const other = overlays.get(object);
    if (other) throw new Error(`${object.kind} ${object.name} already gets its health from ${other.owner.node.path}: state it all there`);
    overlays.set(object, this);

    const synthesis = Synthesis.of(object);
    const render: () => Json = object.toJson.bind(object);
    this.original = synthesis.once(() => blame(owner, () => lookBeforeEdit(object, render)));
    object.toJson = () => synthesis.during(object, () => {
      const json = this.finish(render());
      settleSpread(object);
      return json;
    });
  }

  addJsonPatch(...patches: JsonPatch[]): void {
    this.patches.push(...patches);
  }

  /** Makes patches on the object itself apply after the edit, which suits objects whose content the edit supplies. */
  takeOverPatches(): this {
    this.object.addJsonPatch = (...patches) => this.addJsonPatch(...patches);
    return this;
  }

  /** What the object will render as. Never output: a validation may still change the object. */
  preview(): Json {
    return this.finish(copy(this.original()));
  }

  private finish(json: Json): Json {
    return blame(this.owner, () => {
      this.edit(json);
      return this.patches.reduce(applyPatch, json);
    });
  }
}

function lookBeforeEdit(object: ApiObject, render: () => Json): Json {
  try {
    return look(object, render);
  } catch (cause) {
    if (!/OPERATION_PATH_|Cannot read properties of undefined/.test(String(cause))) throw cause;
    throw new Error(`a patch on the ${object.kind} itself has a path that does not exist (${String(cause).split('\n')[0]}): `
      + 'derived fields come later, so patch those with addJsonPatch of this construct', { cause });
  }
}

function applyPatch(json: Json, patch: JsonPatch): Json {
  try {
    return JsonPatch.apply(json, patch);
  } catch (cause) {
    throw new Error(`addJsonPatch cannot apply ${JSON.stringify(patch)}: make sure that the parent of its path exists`, { cause });
  }
}
