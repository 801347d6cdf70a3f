import { awsAnnotationOtherBalancer } from './aws-annotation-other-balancer';
import { awsConfigurationConflict } from './aws-configuration-conflict';
import { awsControllerUnsettled } from './aws-controller-unsettled';
import { awsReadinessGateMissing } from './aws-readiness-gate-missing';
import type { Rule } from '../../../model/rule';

export const AWS_RULES: readonly Rule[] = [
  awsAnnotationOtherBalancer,
  awsConfigurationConflict,
  awsControllerUnsettled,
  awsReadinessGateMissing,
];
