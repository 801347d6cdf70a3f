import { machineCheckCannotRepair } from './machine-check-cannot-repair';
import { machineCheckConditionWrong } from './machine-check-condition-wrong';
import { machineCheckMissesFailure } from './machine-check-misses-failure';
import { machineCheckSelectsNothing } from './machine-check-selects-nothing';
import { machineCheckValueRefused } from './machine-check-value-refused';
import { machineChecksOverlap } from './machine-checks-overlap';
import type { Rule } from '../../../model/rule';

export const CLUSTER_API_RULES: readonly Rule[] = [
  machineCheckCannotRepair,
  machineCheckConditionWrong,
  machineCheckMissesFailure,
  machineCheckSelectsNothing,
  machineCheckValueRefused,
  machineChecksOverlap,
];
