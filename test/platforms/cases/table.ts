import type { Severity } from '../../../src/model/finding';
import type { Data } from '../fixtures';

export interface RuleTable {
  readonly rule: string;
  /** Input in which the rule finds nothing, and no other rule an error or a warning. */
  readonly passes: Readonly<Record<string, readonly Data[]>>;
  /** Input with exactly one fault: its severity, words that its message or fix must have, and the objects. */
  readonly fails: Readonly<Record<string, readonly [Severity, string, ...Data[]]>>;
}
