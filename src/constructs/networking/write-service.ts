import type { ApiObject } from 'cdk8s';
import { handWrittenClashes, refuseHandWritten } from './merge-annotations';
import { neededAppProtocol, ServicePlan } from './service-plan';
import type { StatedPort } from './service-ports';
import { show } from '../../spec/input';
import type { Derived } from '../rendering/derived-object';
import { annotate, copy, ensure, Json, listAt, sameJson, stringsAt } from '../rendering/json';
import { resolved } from '../rendering/resolved';
import { serviceSelector, unmatchedLabel } from '../workloads/selector';

/** The content of a Service that this library makes. */
export function newService(written: Record<string, string>, plan: ServicePlan, stated: readonly StatedPort[], workload: Json): Derived {
  refuseHandWritten(written, plan.demands);
  const ports = plan.facts.ports.map((facts, index): Json => {
    const { name, port, protocol, targetPort } = facts;
    return { name, port, protocol, targetPort, appProtocol: neededAppProtocol(plan, facts) ?? stated[index].appProtocol };
  });
  return {
    annotations: plan.annotations,
    spec: { type: 'ClusterIP', ...plan.spec, selector: serviceSelector(workload), ports: plan.healthPort ? [...ports, plan.healthPort] : ports },
  };
}

/** Edits a Service that was made elsewhere. Its name, selector and ports stay. */
export function adoptService(object: ApiObject, service: Json, plan: ServicePlan, workload: Json, replaceExisting: boolean): void {
  const spec = ensure(service, 'spec');
  requireSelects(stringsAt(spec, 'selector'), workload);
  if (plan.spec.type && spec.clusterIP === 'None') {
    throw new Error('existing is a headless Service, which cannot become a LoadBalancer: adopt another Service, or make a new one with ports');
  }
  const { annotations = {}, spec: fields } = resolved(object, { annotations: plan.annotations, spec: plan.spec });
  const overrule = (clash: string) => {
    if (!replaceExisting) throw new Error(`on existing, ${clash}: remove it there, or set replaceExisting`);
  };

  const written = stringsAt(service, 'metadata', 'annotations');
  for (const [key, clash] of handWrittenClashes(written, plan.demands)) {
    if (written[key] === annotations[key]) continue;
    overrule(clash);
    delete ensure(service, 'metadata', 'annotations')[key];
  }
  annotate(service, annotations);

  for (const [field, value] of Object.entries(fields)) {
    if (field !== 'type' && spec[field] !== undefined && !sameJson(spec[field], value)) {
      overrule(`spec.${field} is ${show(spec[field])}, but the balancer needs ${show(value)}`);
    }
    spec[field] = value;
  }

  const ports = listAt(spec, 'ports');
  plan.facts.ports.forEach((port, index) => Object.assign(ports[index], copy({ appProtocol: neededAppProtocol(plan, port) })));
  if (plan.healthPort) spec.ports = [...ports, copy(plan.healthPort)];
}

function requireSelects(selector: Record<string, string>, workload: Json): void {
  if (Object.keys(selector).length === 0) throw new Error("existing has no selector, so it does not lead to the workload's pods: adopt a Service that selects them");
  const unmatched = unmatchedLabel(selector, workload);
  if (unmatched) throw new Error(`existing selects ${unmatched}, which the workload's pods lack: adopt a Service that selects them`);
}
