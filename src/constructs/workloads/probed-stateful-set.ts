import { ApiObject, JsonPatch, Names } from 'cdk8s';
import * as kplus from 'cdk8s-plus-27';
import { Construct } from 'constructs';
import { applyClaims, Claim, validateClaims } from './claims';
import { governService, headlessService } from './headless-service';
import { attachHealth, baseProps, budgetOf, ensureBudget, ProbedReplicasOptions } from './own-workload';
import type { IProbedWorkload, ProbedWorkload } from './probed-workload';
import { CHOICE } from '../../model/choices';
import { invalid } from '../../spec/input';
import { dnsLabel, serviceName } from '../names';
import { blame } from '../rendering/blame';
import { annotate } from '../rendering/json';

/** Above this, the revision label of the pods no longer fits, and none is created. */
const MAX_NAME_LENGTH = 52;

/** Props of `ProbedStatefulSet`. */
export interface ProbedStatefulSetProps extends kplus.StatefulSetProps, ProbedReplicasOptions {
  /**
   * Storage that each pod gets for itself, mounted in the container that `health` is about.
   *
   * @default - none
   */
  readonly claims?: Claim[];

  /**
   * Whether members need each other to turn ready. They then start together, and have DNS names before they are ready.
   *
   * A live StatefulSet cannot change this.
   *
   * @default false
   */
  readonly quorum?: boolean;

  /**
   * The name of the headless Service that this construct writes.
   *
   * @default - the StatefulSet's name followed by `-headless`
   */
  readonly serviceName?: string;
}

/**
 * A cdk8s-plus StatefulSet whose probes and shutdown come from one health spec, with its headless Service and storage.
 *
 * The inherited `terminationGracePeriod` holds what was passed in, not what is derived.
 */
export class ProbedStatefulSet extends kplus.StatefulSet implements IProbedWorkload {
  private readonly probed: ProbedWorkload;
  private readonly wantsBudget?: boolean;

  constructor(scope: Construct, id: string, props: ProbedStatefulSetProps) {
    super(scope, id, prepare(scope, id, props));
    this.probed = attachHealth(this, props, {
      edit: (set, pod) => {
        applyClaims(set, pod, props.claims ?? []);
        if (props.quorum) annotate(set, { [CHOICE.quorum]: 'true' });
      },
    });
    if (!props.service || props.selector || props.quorum) {
      blame(this, () => governService(this.service, this.probed, { isOurs: !props.service, quorum: props.quorum ?? false }));
    }
    this.wantsBudget = props.podDisruptionBudget;
    if (this.wantsBudget ?? (props.replicas ?? 1) > 1) ensureBudget(this);
  }

  /** The PodDisruptionBudget, if there is one. */
  public get podDisruptionBudget(): ApiObject | undefined {
    return budgetOf(this);
  }

  public toProbedWorkload(): ProbedWorkload {
    return this.probed;
  }

  /** Patches the plain manifest after health is applied. The guard sees the result. */
  public addJsonPatch(...patches: JsonPatch[]): void {
    this.probed.addJsonPatch(...patches);
  }

  /** Called by an autoscaler. */
  public markHasAutoscaler(): void {
    super.markHasAutoscaler();
    if (this.wantsBudget ?? true) ensureBudget(this);
  }
}

/** The name and the Service must exist before the StatefulSet does, so a stand-in holds its path meanwhile. */
function prepare(scope: Construct, id: string, props: ProbedStatefulSetProps): ProbedStatefulSetProps {
  const standIn = new Construct(scope, id);
  let name: string;
  let headlessName: string;
  try {
    [name, headlessName] = blame(standIn, () => {
      validate(props);
      const setName = dnsLabel('metadata.name', props.metadata?.name ?? generatedName(standIn), MAX_NAME_LENGTH);
      return [setName, props.service?.name ?? serviceName('serviceName', props.serviceName ?? `${setName}-headless`)];
    });
  } finally {
    scope.node.tryRemoveChild(standIn.node.id);
  }
  return {
    ...baseProps(props),
    metadata: { ...props.metadata, name },
    service: props.service ?? headlessService(scope, `${id}Headless`, { name: headlessName, namespace: props.metadata?.namespace }),
    podManagementPolicy: props.quorum ? kplus.PodManagementPolicy.PARALLEL : props.podManagementPolicy,
  };
}

function validate(props: ProbedStatefulSetProps): void {
  if (props.quorum && props.podManagementPolicy === kplus.PodManagementPolicy.ORDERED_READY) {
    throw invalid('podManagementPolicy', props.podManagementPolicy, 'with quorum, the first pod would wait for ever for the others; leave it out');
  }
  if (props.service && props.serviceName !== undefined) throw invalid('serviceName', props.serviceName, 'service is given too; keep one of the two');
  if (props.service && props.service.clusterIP !== 'None') {
    throw invalid('service', props.service.name, "pods get DNS names only from a headless Service; give it clusterIP: 'None', or leave service out");
  }
  validateClaims(props.claims ?? []);
}

function generatedName(standIn: Construct): string {
  const object = new ApiObject(standIn, 'Resource', { apiVersion: 'apps/v1', kind: 'StatefulSet' });
  return object.name.length <= MAX_NAME_LENGTH ? object.name : Names.toDnsLabel(object, { maxLen: MAX_NAME_LENGTH });
}
