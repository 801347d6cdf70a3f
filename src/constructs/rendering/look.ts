import type { ApiObject } from 'cdk8s';
import type { Json } from './json';

// A cdk8s-plus workload with `spread: true` adds its anti-affinity terms again on every render. The field is private.
type Spreading = { spread?: unknown };

/** Renders an object without changing what it renders next time. */
export function look(object: ApiObject, render: () => Json = () => object.toJson()): Json {
  const workload = spreading(object);
  if (!workload) return render();
  workload.spread = false;
  try {
    return render();
  } finally {
    workload.spread = true;
  }
}

/** After one real render the terms are in place, and further renders must not add more. */
export function settleSpread(object: ApiObject): void {
  const workload = spreading(object);
  if (workload) workload.spread = false;
}

function spreading(object: ApiObject): Spreading | undefined {
  const parent = object.node.scope as Spreading | undefined;
  return parent?.spread === true && object.node.scope?.node.defaultChild === object ? parent : undefined;
}
