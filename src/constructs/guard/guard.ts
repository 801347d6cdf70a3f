import { App, Chart, YamlOutputType } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { Judge, Widening } from './judge';
import { outputOf, previewOf } from './rendered';
import { ConstructError } from '../rendering/blame';
import { Synthesis } from '../rendering/synthesis';

const byRoot = new WeakMap<IConstruct, Guard>();

/**
 * Has an app judged once in each synthesis, before any file is written.
 *
 * cdk8s renders and writes one chart after another, and has no hook in between. So when it asks for the first chart, the guard renders
 * them all, judges that very output, and hands it over chart by chart. Where cdk8s does not ask charts, the guard judges a preview.
 */
export class Guard {
  static of(construct: IConstruct): Guard {
    const root = construct.node.root;
    let guard = byRoot.get(root);
    if (!guard) byRoot.set(root, guard = new Guard(root));
    return guard;
  }

  private readonly judge = new Judge();
  private readonly renderers = new Map<Chart, () => unknown[]>();
  private isRendering = false;
  /** Set while the app is synthesized chart by chart. */
  private run?: { readonly charts: Chart[]; waiting?: Map<Chart, unknown[]> };

  private constructor(private readonly root: IConstruct) {
    root.node.addValidation({ validate: () => this.onValidation() });
    if (!isApp(root)) return;
    const [synth, synthYaml] = [root.synth.bind(root), root.synthYaml.bind(root)];
    root.synth = () => (root.yamlOutputType === YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE ? synth() : this.chartByChart(synth));
    root.synthYaml = () => this.chartByChart(synthYaml);
  }

  watch(chart: Chart): void {
    if (this.renderers.has(chart)) return;
    const render = chart.toJson.bind(chart);
    this.renderers.set(chart, render);
    chart.toJson = () => (this.isRendering ? render() : this.output(chart));
  }

  widen(widening: Widening): void {
    this.judge.widen(widening);
  }

  private chartByChart<T>(synthesize: () => T): T {
    const outer = this.run;
    this.run = { charts: [] };
    try {
      return synthesize();
    } finally {
      this.run = outer;
    }
  }

  /** cdk8s validates at the start of a synthesis, and again in every chart that it renders. */
  private onValidation(): string[] {
    if (this.isRendering) return [];
    if (this.run) {
      const charts = this.root.node.findAll().filter((construct): construct is Chart => Chart.isChart(construct));
      charts.forEach((chart) => this.watch(chart));
      this.run = { charts };
    } else {
      // One file for each object, or a call from another language, which does not pass through the methods wrapped above.
      Synthesis.of(this.root).during(() => this.judge.pass(previewOf([this.root])));
    }
    return [];
  }

  private output(chart: Chart): unknown[] {
    const { run } = this;
    if (run?.charts.includes(chart)) {
      run.waiting ??= this.judged(run.charts);
      const objects = run.waiting.get(chart);
      // Each render is handed out once, so that no later call gets an old one.
      run.waiting.delete(chart);
      if (objects) return objects;
    }
    return this.judged([chart]).get(chart)!;
  }

  private judged(charts: readonly Chart[]): Map<Chart, unknown[]> {
    this.isRendering = true;
    try {
      const output = Synthesis.of(this.root).during(() => this.render(charts));
      this.judge.pass(outputOf(output));
      return output;
    } finally {
      this.isRendering = false;
    }
  }

  private render(charts: readonly Chart[]): Map<Chart, unknown[]> {
    try {
      return new Map(charts.map((chart) => [chart, this.renderers.get(chart)!()]));
    } catch (error) {
      // A render stops at the first bad input. A preview finds it all.
      if (error instanceof ConstructError) previewOf(charts);
      throw error;
    }
  }
}

function isApp(root: IConstruct): root is App {
  return 'synth' in root && 'synthYaml' in root;
}
