import { at, type Rule } from '../../../model/rule';
import { startupGuarantee } from '../../../model/workload';
import { allContainers, nameOf } from '../containers';
import { DEFAULT_PROGRESS_DEADLINE } from '../limits';

export const startupPastDeadline: Rule = {
  name: 'startup-past-deadline',
  severity: 'note',
  summary: "A startup probe allows longer than the Deployment's progress deadline.",
  explanation: {
    finds: 'A Deployment whose startup probe guarantees more time than `progressDeadlineSeconds`, which is 600 by default.',
    why: 'A start that is slow but allowed makes the rollout count as failed, and tools that wait for it give up or roll back.',
    mend: 'Raise `progressDeadlineSeconds` above the start-up budget.',
  },
  * check(resolution) {
    for (const placed of allContainers(resolution)) {
      const { workload: { object }, container } = placed;
      const guarantee = object.kind === 'Deployment' && container.probe.startup ? startupGuarantee(container) : undefined;
      if (!guarantee) continue;
      const field = object.spec.get('progressDeadlineSeconds');
      const deadline = field.integer ?? DEFAULT_PROGRESS_DEADLINE;
      if (guarantee.seconds <= deadline) continue;
      yield {
        message: `The startupProbe of ${nameOf(placed)} allows ${guarantee.seconds} s, but the rollout counts as failed after ${deadline} s.`,
        fix: `Set progressDeadlineSeconds above ${guarantee.seconds}.`,
        places: [at(field, `${deadline} s`), at(guarantee.probe.field, `${guarantee.seconds} s`)],
      };
    }
  },
};
