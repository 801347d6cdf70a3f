import { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { describeFinding } from './describe-finding';
import { audit, AuditOptions } from '../../audit/audit';
import { FailOn } from '../../audit/fail-on';
import { mayMatter } from '../../audit/kinds';
import { RULES } from '../../audit/rules';
import type { Finding } from '../../model/finding';
import type { Manifest } from '../../model/manifest';
import { objectsIn } from '../api-objects';
import { asConstructError, ConstructError } from '../rendering/blame';
import { look } from '../rendering/look';
import { managerOf } from '../rendering/managed';
import { Synthesis } from '../rendering/synthesis';

/** What a `HealthAudit` asks of the guard. */
export interface Widening extends AuditOptions {
  readonly construct: IConstruct;
  readonly failOn: FailOn;
}

type Problems = Map<IConstruct, Set<string>>;

const byRoot = new WeakMap<IConstruct, Guard>();

/** Renders and audits an app once in each synthesis, during validation, which is before any file is written. */
export class Guard {
  static of(construct: IConstruct): Guard {
    const root = construct.node.root;
    let guard = byRoot.get(root);
    if (!guard) byRoot.set(root, guard = new Guard(root));
    return guard;
  }

  private readonly synthesis: Synthesis;
  private readonly reporters = new WeakSet<IConstruct>();
  private readonly printed = new Set<string>();
  private problems: Problems = new Map();
  private widening?: Widening;

  private constructor(root: IConstruct) {
    this.synthesis = Synthesis.of(root);
    // The root is validated first. Each construct with a problem then reports its own, so that cdk8s prints the right path.
    root.node.addValidation({
      validate: () => {
        this.problems = this.synthesis.during(root, () => this.synthesis.remember(this, () => this.inspect()));
        for (const construct of this.problems.keys()) this.reportOn(construct);
        return [];
      },
    });
  }

  protect(object: ApiObject): void {
    this.synthesis.watch(object.chart);
  }

  widen(widening: Widening): void {
    if (this.widening) throw new Error(`the app already has the HealthAudit ${this.widening.construct.node.path}: put every setting on that one`);
    this.widening = widening;
  }

  private reportOn(construct: IConstruct): void {
    if (this.reporters.has(construct)) return;
    this.reporters.add(construct);
    construct.node.addValidation({ validate: () => [...this.problems.get(construct) ?? []] });
  }

  private inspect(): Problems {
    const problems: Problems = new Map();
    const report = (construct: IConstruct, text: string) => problems.set(construct, (problems.get(construct) ?? new Set<string>()).add(text));

    const { objects, errors } = this.render();
    errors.forEach((error) => report(error.construct, error.detail));
    // An object that did not render would show up in the audit as a missing one.
    if (errors.length > 0) return problems;

    const failOn = this.widening?.failOn ?? FailOn.ERROR;
    for (const found of audit([...objects.keys()], this.widening).findings) {
      const involved = found.locations.map((location) => objects.get(location.manifest)!);
      const owners = involved.map((object) => managerOf(object)?.owner);
      const reporter = owners.find((owner) => owner !== undefined) ?? this.widening?.construct;
      if (!reporter || found.severity === 'note') continue;
      const finding = owners.includes(undefined) ? found : certain(found);
      const text = describeFinding(finding, involved);
      if (failOn === FailOn.WARNING || (failOn === FailOn.ERROR && finding.severity === 'error')) report(reporter, text);
      else this.print(`[${reporter.node.path}] ${text}`);
    }
    return problems;
  }

  private render(): { objects: Map<Manifest, ApiObject>; errors: ConstructError[] } {
    const { subject } = this.synthesis;
    const objects = new Map<Manifest, ApiObject>();
    const errors: ConstructError[] = [];
    for (const object of objectsIn(subject)) {
      if (Chart.isChart(subject) && object.chart !== subject) continue;
      const manager = managerOf(object);
      if (!manager && !mayMatter(object.apiVersion, object.kind)) continue;
      try {
        objects.set({ data: manager ? manager.preview() : look(object), scope: object.chart.node.path }, object);
      } catch (error) {
        // cdk8s itself reports a hand-made object that does not render.
        if (manager) errors.push(asConstructError(manager.owner, error));
      }
    }
    return { objects, errors };
  }

  private print(text: string): void {
    if (this.printed.has(text)) return;
    this.printed.add(text);
    console.warn(`cdk8s-health: ${text}`);
  }
}

/** Hand-written manifests may differ from readiness on purpose. Objects derived from one spec can differ only by a patch. */
function certain(finding: Finding): Finding {
  return RULES.some((rule) => rule.name === finding.rule && rule.drift) ? { ...finding, severity: 'error' } : finding;
}
