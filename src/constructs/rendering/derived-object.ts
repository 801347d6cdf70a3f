import { ApiObject, ApiObjectMetadata, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { blame } from './blame';
import { annotate, Json, stringsAt } from './json';
import { applyPatches, manage, Managed, outputFrom } from './managed';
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

  /** @param derive is given the annotations that the user wrote */
  constructor(readonly owner: Construct, id: string, props: DerivedObjectProps, private readonly derive: (written: Record<string, string>) => Derived) {
    super(owner, id, props);
    manage(this, this);
    Guard.of(owner).watch(this.chart);
  }

  addJsonPatch(...patches: JsonPatch[]): void {
    this.laterPatches.push(...patches);
  }

  toJson(): Json {
    return Synthesis.of(this).during(() => blame(this.owner, () => {
      // Without resolvers, the base class would only copy the metadata a second time.
      const json: Json = hasOwnResolvers(this) ? super.toJson() : { apiVersion: this.apiVersion, kind: this.kind, metadata: this.metadata.toJson() };
      const { annotations, spec } = resolved(this, this.derive(stringsAt(json, 'metadata', 'annotations')));
      if (annotations) annotate(json, annotations);
      json.spec = spec;
      return outputFrom(this, applyPatches(json, this.laterPatches));
    }));
  }

  preview(): Json {
    return this.toJson();
  }
}
