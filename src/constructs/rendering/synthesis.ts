import { App, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';

const byRoot = new WeakMap<IConstruct, Synthesis>();

/**
 * Knows when one app is being rendered. cdk8s validates once per chart and once more, and renders each object on request,
 * so work that must happen once, and facts that must not go stale, are tied to the outermost call.
 */
export class Synthesis {
  static of(construct: IConstruct): Synthesis {
    const root = construct.node.root;
    let synthesis = byRoot.get(root);
    if (!synthesis) byRoot.set(root, synthesis = new Synthesis(root));
    return synthesis;
  }

  private call?: { readonly subject: IConstruct; readonly facts: Map<object, unknown> };
  private readonly watched = new WeakSet<Chart>();

  private constructor(private readonly root: IConstruct) {
    if (!isApp(root)) return;
    const synth = root.synth.bind(root);
    const synthYaml = root.synthYaml.bind(root);
    root.synth = () => this.during(root, synth);
    root.synthYaml = () => this.during(root, synthYaml);
  }

  /** The app, chart or object that the outermost call renders. */
  get subject(): IConstruct {
    return this.call?.subject ?? this.root;
  }

  watch(chart: Chart): void {
    if (this.watched.has(chart)) return;
    this.watched.add(chart);
    const toJson = chart.toJson.bind(chart);
    chart.toJson = () => this.during(chart, toJson);
  }

  during<T>(subject: IConstruct, work: () => T): T {
    if (this.call) return work();
    this.call = { subject, facts: new Map() };
    try {
      return work();
    } finally {
      this.call = undefined;
    }
  }

  /** Computes a key's value once in each outermost call, and afresh outside one. */
  remember<T>(key: object, compute: () => T): T {
    const facts = this.call?.facts;
    if (!facts) return compute();
    if (!facts.has(key)) facts.set(key, compute());
    return facts.get(key) as T;
  }
}

function isApp(root: IConstruct): root is App {
  return 'synth' in root && 'synthYaml' in root;
}
