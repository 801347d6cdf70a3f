import type { IConstruct } from 'constructs';
import { entryOf } from '../../model/collections';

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
  remember<T extends object>(key: object, compute: () => T): T {
    return this.facts ? entryOf(this.facts, key, compute) as T : compute();
  }
}
