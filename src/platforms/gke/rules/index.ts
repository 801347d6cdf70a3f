import { gkeConfigMissing } from './gke-config-missing';
import { gkeConfigUnused } from './gke-config-unused';
import { gkeIngressClassIgnored } from './gke-ingress-class-ignored';
import { gkeNegMissing } from './gke-neg-missing';
import { gkePolicyConflict } from './gke-policy-conflict';
import { gkePolicyStopsLogging } from './gke-policy-stops-logging';
import { gkeProbeNotAdopted } from './gke-probe-not-adopted';
import { gkeServiceShared } from './gke-service-shared';
import type { Rule } from '../../../model/rule';

export const GKE_RULES: readonly Rule[] = [
  gkeConfigMissing,
  gkeConfigUnused,
  gkeIngressClassIgnored,
  gkeNegMissing,
  gkePolicyConflict,
  gkePolicyStopsLogging,
  gkeProbeNotAdopted,
  gkeServiceShared,
];
