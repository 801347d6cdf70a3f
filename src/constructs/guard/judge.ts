import type { IConstruct } from 'constructs';
import type { Rendered } from './rendered';
import { audit, AuditOptions } from '../../audit/audit';
import { FailOn } from '../../audit/fail-on';
import { fails } from '../../audit/findings';
import { RULES } from '../../audit/rules';
import type { Finding } from '../../model/finding';
import { pathText } from '../../model/path-text';
import { failWith } from '../rendering/blame';
import { managerOf } from '../rendering/managed';

/** What a `HealthAudit` asks of the guard. */
export interface Widening extends AuditOptions {
  readonly construct: IConstruct;
  readonly failOn: FailOn;
}

/** Decides which findings of one app fail its synthesis, and prints the others once. */
export class Judge {
  private readonly printed = new Set<string>();
  private widening?: Widening;

  widen(widening: Widening): void {
    if (this.widening) throw new Error(`the app already has the HealthAudit ${this.widening.construct.node.path}: put every setting on that one`);
    this.widening = widening;
  }

  pass(objects: readonly Rendered[]): void {
    const problems: string[] = [];
    for (const found of audit(objects, this.widening).findings) {
      if (found.severity === 'note') continue;
      const sources = found.locations.map(({ manifest }) => (manifest as Rendered).source());
      const owners = sources.map((source) => managerOf(source)?.owner);
      const reporter = owners.find((owner) => owner !== undefined) ?? this.widening?.construct;
      if (!reporter) continue;
      const finding = owners.includes(undefined) ? found : certain(found);
      const text = `[${reporter.node.path}] ${describe(finding, sources)}`;
      if (fails([finding], this.widening?.failOn ?? FailOn.ERROR)) problems.push(text);
      else this.print(text);
    }
    failWith(problems);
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

function describe(finding: Finding, sources: readonly IConstruct[]): string {
  const places = finding.locations.map(({ kind, name, path, label }, index) =>
    `    --> ${sources[index].node.path} (${`${kind} ${name} ${pathText(path)}`.trim()}): ${label}`);
  return [`${finding.severity}[${finding.rule}]: ${finding.message}`, ...places, `    help: ${finding.fix}`].join('\n');
}
