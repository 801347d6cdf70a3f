import type { IConstruct } from 'constructs';

const byRoot = new WeakMap<IConstruct, Synthesis>();

/** Knows when one app is being rendered. Facts are kept for the outermost call alone, so that none goes stale. */
export class Synthesis {
  static of(construct: IConstruct): Synthesis {
    const root = construct.node.root;
    let synthesis = byRoot.get(root);
    if (!synthesis) byRoot.set(root, synthesis = new Synthesis());
    return synthesis;
  }

  private facts?: Map<object, unknown>;

  private constructor() {}

  during<T>(work: () => T): T {
    if (this.facts) return work();
    this.facts = new Map();
    try {
      return work();
    } finally {
      this.facts = undefined;
    }
  }

  /** Computes a key's value once in each outermost call, and afresh outside one. */
  remember<T>(key: object, compute: () => T): T {
    const { facts } = this;
    if (!facts) return compute();
    if (!facts.has(key)) facts.set(key, compute());
    return facts.get(key) as T;
  }
}
