import { CliError } from './errors';
import { suggest } from './suggest';
import { FailOn } from '../audit/fail-on';
import { RULES } from '../audit/rules';
import type { Finding } from '../model/finding';
import type { Rule } from '../model/rule';

export function ruleNamed(name: string): Rule {
  const rule = RULES.find((candidate) => candidate.name === name);
  if (!rule) throw new CliError(`there is no rule \`${name}\``, suggest(name, RULES.map((known) => known.name), '`cdk8s-health rules` lists them'));
  return rule;
}

export function fails(findings: readonly Finding[], failOn: FailOn): boolean {
  return failOn !== FailOn.NEVER && findings.some(({ severity }) => severity === 'error' || severity === failOn);
}
