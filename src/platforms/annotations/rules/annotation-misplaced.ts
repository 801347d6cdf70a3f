import type { Field } from '../../../model/field';
import type { KubeObject } from '../../../model/object';
import type { Resolution } from '../../../model/resolution';
import { at, type Report, type Rule } from '../../../model/rule';
import { listOf } from '../../../model/words';
import { INGRESS_CLASS_ANNOTATION } from '../../kubernetes/keys';
import { keyLookup, shapesCheck } from '../catalog';

export const annotationMisplaced: Rule = {
  name: 'annotation-misplaced',
  severity: 'error',
  summary: 'A balancer annotation is on an object where its controller does not look.',
  explanation: {
    finds: "A Service's annotation on an Ingress, route, workload or pod template, an Ingress's on a Service, or either among the labels. "
      + 'It is not reported if the right object has it too, and is a warning at most if that object is not in the input.',
    why: 'The setting has no effect, and nothing says so. `cloud.google.com/backend-config` on the Ingress is the usual case.',
    mend: 'Move the annotation to the object that the finding names.',
  },
  * check(resolution) {
    for (const { object, backends } of [...resolution.ingresses, ...resolution.routes]) {
      const services = backends.flatMap(({ service }) => service?.object ?? []);
      // A route's Services take no annotations for it either, which another rule says.
      yield* misplaced(object.annotations, object.kind === 'Ingress' ? services : [], resolution);
    }
    for (const { object, backends } of resolution.services) {
      yield* misplaced(object.annotations, backends.map(({ front }) => front), resolution);
      yield* misplaced(object.metadata.get('labels'), [object], resolution);
    }
    for (const { object, template, services } of resolution.workloads) {
      const related = services.flatMap((service) => [service.object, ...service.backends.map(({ front }) => front)]);
      yield* misplaced(template.get('metadata', 'annotations'), related, resolution);
      if (object.kind !== 'Pod') yield* misplaced(object.annotations, related, resolution);
    }
  },
};

function misplaced(map: Field, related: readonly KubeObject[], resolution: Resolution): Report[] {
  const { object } = map;
  return map.keys().flatMap((key) => {
    const facts = keyLookup(resolution)(key);
    // Other controllers read the class on other kinds.
    if (facts.kind !== 'known' || key === INGRESS_CLASS_ANNOTATION || (map.name === 'annotations' && facts.readOn.includes(object.kind))) return [];
    const homes = [...new Set(related)].filter(({ kind }) => facts.readOn.includes(kind));
    if (homes.some((home) => home.annotation(key).isSet)) return [];
    const where = map.name === 'labels' ? `among the labels of ${object.title}` : `on ${object.title}`;
    const isRoute = object.kind.endsWith('Route');
    return {
      severity: homes.length > 0 || isRoute ? 'error' : shapesCheck(key) ? 'warning' : 'note',
      message: `${key} is ${where}, but it is read only among the annotations of ${listOf(facts.readOn.map((kind) => (kind === 'Ingress' ? 'an Ingress' : 'a Service')), 'or')}, so it has no effect.`,
      fix: isRoute
        ? 'A Gateway takes these settings from a HealthCheckPolicy on GKE, and from a TargetGroupConfiguration on AWS.'
        : `Move it to the annotations of ${homes.length > 0 ? homes[0].title : `the ${facts.readOn[0]}`}.`,
      places: [at(map.get(key), 'not read here'), homes.length > 0 ? at(homes[0].annotations, 'read here') : undefined],
      upsets: shapesCheck(key) ? [object, ...homes] : [],
    } satisfies Report;
  });
}
