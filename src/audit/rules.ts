import { suppressionInvalid, suppressionStale } from './suppression';
import type { Rule } from '../model/rule';
import { ANNOTATION_RULES } from '../platforms/annotations/rules';
import { AWS_RULES } from '../platforms/aws/rules';
import { CLUSTER_API_RULES } from '../platforms/cluster-api/rules';
import { GKE_RULES } from '../platforms/gke/rules';
import { KUBERNETES_RULES } from '../platforms/kubernetes/rules';
import { RABBITMQ_RULES } from '../platforms/rabbitmq/rules';

/** Every rule, in the order of their names. */
export const RULES: readonly Rule[] = [
  ...KUBERNETES_RULES,
  ...ANNOTATION_RULES,
  ...GKE_RULES,
  ...AWS_RULES,
  ...CLUSTER_API_RULES,
  ...RABBITMQ_RULES,
  suppressionInvalid,
  suppressionStale,
].sort((a, b) => (a.name < b.name ? -1 : 1));
