import { ApiObject, ApiObjectMetadata, resolve } from 'cdk8s';
import type { Construct } from 'constructs';
import { annotate, Json, sorted } from './json';
import { Overlay } from './overlay';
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

/** Makes an object of this library. It fills itself in as it renders, and the user's patches apply after that. */
export function derivedObject(owner: Construct, id: string, props: DerivedObjectProps, derive: (written: Json) => Derived): ApiObject {
  const object = new ApiObject(owner, id, props);
  Guard.of(owner).protect(new Overlay(owner, object, (json) => {
    const { annotations = {}, spec } = resolved(object, derive(json));
    annotate(json, annotations);
    json.spec = sorted(spec);
  }).takeOverPatches());
  return object;
}

/** Props may hold tokens, such as a certificate's ARN, that only the app's resolvers can fill in. */
export function resolved(object: ApiObject, { annotations, spec }: Derived): Derived {
  const result = resolve([], { metadata: { annotations }, spec }, object);
  return { annotations: result.metadata.annotations, spec: result.spec };
}
