import type { IConstruct } from 'constructs';

/** Bad input, and the construct that received it. */
export class ConstructError extends Error {
  constructor(construct: IConstruct, detail: string, cause?: unknown) {
    super(`[${construct.node.path}] ${detail}`, { cause });
  }
}

/** Runs `work`, and puts the construct's path on what it throws, unless another construct is already blamed. */
export function blame<T>(construct: IConstruct, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw asConstructError(construct, error);
  }
}

export function asConstructError(construct: IConstruct, error: unknown): ConstructError {
  if (error instanceof ConstructError) return error;
  return new ConstructError(construct, error instanceof Error ? error.message : String(error), error);
}

/** Fails a synthesis with each of its problems once, if it has any. */
export function failWith(problems: readonly string[]): void {
  if (problems.length > 0) throw new Error(['cdk8s-health stopped the synthesis:', ...new Set(problems)].join('\n  '));
}
