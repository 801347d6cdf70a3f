import { ApiObject, App, ImplicitTokenResolver, LazyResolver, NumberStringUnionResolver, resolve } from 'cdk8s';
import type { Derived } from './derived-object';
import { sorted } from './json';

const BUILT_IN: readonly unknown[] = [LazyResolver, ImplicitTokenResolver, NumberStringUnionResolver];

/** Derived content, sorted as cdk8s sorts. Props may hold tokens, such as a certificate's ARN, that only the app's resolvers can fill in. */
export function resolved(object: ApiObject, derived: Derived): Derived {
  if (!hasOwnResolvers(object) && isPlain(derived)) return sorted(derived);
  const { metadata, spec } = resolve([], { metadata: { annotations: derived.annotations }, spec: derived.spec }, object);
  return sorted({ annotations: metadata.annotations, spec });
}

export function hasOwnResolvers(object: ApiObject): boolean {
  return App.of(object).resolvers.some((resolver) => !BUILT_IN.includes(resolver.constructor));
}

/** Whether there is nothing in it for the built-in resolvers, which are slow to find that out. */
function isPlain(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function';
  return (Array.isArray(value) || value.constructor === Object) && Object.values(value).every(isPlain);
}
