import { at, type Rule } from '../../../model/rule';
import { podPortOf } from '../../../model/service';
import { declaredPorts, readinessProbes, showsPort } from '../../../model/workload';
import { commandLine } from '../containers';

const SIDE_PORT = /health|probe|ready|live|status|metric|prom|admin|manage|mgmt|monitor|debug|telemetry|diag/;

export const targetPortNotServed: Rule = {
  name: 'target-port-not-served',
  severity: 'warning',
  summary: 'A Service sends traffic to a port number that the pods show no sign of serving.',
  explanation: {
    finds: 'A numeric `targetPort`, written or taken from `port`, that no container declares, probes or mentions, while the port that the pods do serve on is the target of no Service. '
      + 'An undeclared port alone is legal and is not reported.',
    why: 'The probes pass on one port and the traffic goes to another, where it is refused.',
    mend: 'Set `targetPort` to the container port.',
  },
  * check({ services }) {
    for (const service of services) {
      // Clients of a headless Service dial the pods on whatever port they like.
      if (service.workloads.length !== 1 || service.isHeadless) continue;
      const [workload] = service.workloads;
      for (const port of service.ports) {
        const target = port.target.value;
        if (typeof target !== 'number' || showsPort(workload, target)) continue;
        const targeted = workload.services.flatMap(({ ports }) => ports.map((other) => podPortOf(other, workload)));
        const probed = readinessProbes(workload).map((probe) => probe.port.value);
        const idle = declaredPorts(workload).filter(({ number, name, protocol }) => protocol === port.protocol && !targeted.includes(number) && !SIDE_PORT.test(name ?? ''));
        const served = idle.find(({ number, name }) => number === port.port || (name !== undefined && name === port.name))
          ?? (service.ports.length === 1 && workload.services.length === 1 ? idle.find(({ number }) => probed.includes(number)) : undefined);
        const mentioned = new RegExp(`\\b${target}\\b`);
        const settings = workload.containers.flatMap((container) => [...commandLine(container), ...container.field.get('env').items().flatMap((entry) => entry.get('value').scalar ?? [])]);
        if (!served || settings.some((text) => mentioned.test(text))) continue;
        yield {
          message: `Service ${service.name} sends port ${port.port} to targetPort ${target}, but ${workload.title} shows no such port, and serves on ${served.number}. `
            + 'Unless it listens on both, connections are refused while the pods are Ready.',
          fix: `Set targetPort: ${served.name ?? served.number}.`,
          places: [at(port.target.field, `pod port ${target}`), at(served.field, 'the port that is served')],
          upsets: [service.object],
        };
      }
    }
  },
};
