import { ApiObject, ApiObjectMetadata, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { blame } from './blame';
import { annotate, copy, Json, stringsAt } from './json';
import { applyPatches, manage, Managed } from './managed';
import { hasOwnResolvers, resolved } from './resolved';
import { Synthesis } from './synthesis';
import { Guard } from '../guard/guard';

export interface DerivedObjectProps {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata?: ApiObjectMetadata;
}

export interface Derived {
  readonly annotations?: Readonly<Record<string, string>>;
  readonly spec: object;
}

/** An object that this library makes. It fills itself in as it renders, and the user's patches apply after that. */
export class DerivedObject extends ApiObject implements Managed {
  private readonly laterPatches: JsonPatch[] = [];

  /** @param derive is given the annotations that the user wrote, and is called once in a synthesis */
  constructor(readonly owner: Construct, id: string, props: DerivedObjectProps, private readonly derive: (written: Record<string, string>) => Derived) {
    super(owner, id, props);
    manage(this, this);
    Guard.of(owner).protect(this);
  }

  addJsonPatch(...patches: JsonPatch[]): void {
    this.laterPatches.push(...patches);
  }

  toJson(): Json {
    return Synthesis.of(this).during(this, () => this.render(true));
  }

  preview(): Json {
    return this.render(this.laterPatches.length > 0);
  }

  private render(mayBeChanged: boolean): Json {
    return blame(this.owner, () => {
      // Without resolvers, the base class would only copy the metadata a second time.
      const json: Json = hasOwnResolvers(this) ? super.toJson() : { apiVersion: this.apiVersion, kind: this.kind, metadata: this.metadata.toJson() };
      const { annotations, spec } = Synthesis.of(this).remember(this, () => resolved(this, this.derive(stringsAt(json, 'metadata', 'annotations'))));
      if (annotations) annotate(json, annotations);
      json.spec = mayBeChanged ? copy(spec) : spec;
      return applyPatches(json, this.laterPatches);
    });
  }
}
