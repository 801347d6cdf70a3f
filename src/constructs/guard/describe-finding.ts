import type { ApiObject } from 'cdk8s';
import type { Finding } from '../../model/finding';
import { pathText } from '../../model/path-text';

/** A finding as a synthesis prints it. `objects` holds the object of each location. */
export function describeFinding(finding: Finding, objects: readonly ApiObject[]): string {
  const places = finding.locations.map(({ kind, name, path, label }, index) =>
    `    --> ${objects[index].node.path} (${`${kind} ${name} ${pathText(path)}`.trim()}): ${label}`);
  return [`${finding.severity}[${finding.rule}]: ${finding.message}`, ...places, `    help: ${finding.fix}`].join('\n');
}
