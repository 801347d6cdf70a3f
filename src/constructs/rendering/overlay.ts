import type { ApiObject, JsonPatch } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { blame } from './blame';
import { copy, Json } from './json';
import { look, settleSpread } from './look';
import { applyPatches, manage, Managed, outputFrom } from './managed';
import { Synthesis } from './synthesis';
import { Guard } from '../guard/guard';

/**
 * Edits an object made elsewhere, after it has rendered itself. A JsonPatch cannot do that job: on generated
 * classes it passes through a serializer that drops named ports and any field newer than the class.
 */
export class Overlay implements Managed {
  private readonly patches: JsonPatch[] = [];
  private readonly render: () => Json;

  constructor(readonly owner: IConstruct, readonly object: ApiObject, private readonly edit: (json: Json) => void) {
    manage(object, this);
    Guard.of(owner).watch(object.chart);
    const render = object.toJson.bind(object);
    this.render = () => blame(owner, () => explainingPatches(object, render));
    const synthesis = Synthesis.of(object);
    object.toJson = () => synthesis.during(() => {
      const json = this.render();
      settleSpread(object);
      // This spares whatever asks for the original next a render of its own.
      synthesis.remember(this, () => copy(json));
      return outputFrom(object, this.finish(json));
    });
  }

  /** The object before the edit. It is shared within a synthesis, so it must not be changed. */
  original(): Json {
    return Synthesis.of(this.object).remember(this, () => look(this.object, this.render));
  }

  preview(): Json {
    return this.finish(copy(this.original()));
  }

  addJsonPatch(...patches: JsonPatch[]): void {
    this.patches.push(...patches);
  }

  /** Makes patches on the object itself apply after the edit, which suits an object whose content the edit supplies. */
  takeOverPatches(): void {
    this.object.addJsonPatch = (...patches) => this.addJsonPatch(...patches);
  }

  private finish(json: Json): Json {
    return blame(this.owner, () => {
      this.edit(json);
      return applyPatches(json, this.patches);
    });
  }
}

function explainingPatches(object: ApiObject, render: () => Json): Json {
  try {
    return render();
  } catch (cause) {
    if (!/OPERATION_PATH_|Cannot read properties of undefined/.test(String(cause))) throw cause;
    throw new Error(`a patch on the ${object.kind} itself has a path that does not exist (${String(cause).split('\n')[0]}): `
      + 'derived fields come later, so patch those with addJsonPatch of this construct', { cause });
  }
}
