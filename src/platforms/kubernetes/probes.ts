import { PROBE_HANDLERS } from './keys';
import { KUBELET_STATUSES, PROBE_DEFAULTS } from './limits';
import type { Checker, Probe, ProbeRole, Protocol } from '../../model/check';
import type { Field } from '../../model/field';
import { byDefault, type Setting, settingOf, written } from '../../model/setting';
import type { ContainerPort } from '../../model/workload';

export const KUBELET: Checker = { id: 'kubelet', title: 'kubelet', platform: 'kubernetes', userAgent: 'kube-probe/1.34' };
export const PROBE_FIELDS = { startup: 'startupProbe', readiness: 'readinessProbe', liveness: 'livenessProbe' } as const;
export const PROBE_ROLES: readonly ProbeRole[] = ['startup', 'readiness', 'liveness'];

/** The probe fields of a container that are written, whether or not they are valid. */
export function probeFields(container: Field): Field[] {
  return PROBE_ROLES.map((role) => container.get(PROBE_FIELDS[role])).filter((probe) => probe.isSet);
}

export function handlersOf(probe: Field): Field[] {
  return PROBE_HANDLERS.map((name) => probe.get(name)).filter((handler) => handler.isSet);
}

/** A container's probe with the API server's defaults applied. `undefined` unless it has exactly one handler. */
export function readProbe(container: Field, role: ProbeRole, ports: readonly ContainerPort[]): Probe | undefined {
  const field = container.get(PROBE_FIELDS[role]);
  const handlers = field.isSet ? handlersOf(field) : [];
  if (handlers.length !== 1) return undefined;
  const [handler] = handlers;
  const isHttp = handler.name === 'httpGet';
  const protocol = protocolOf(handler);
  const port = handler.get('port');
  const headers = handler.get('httpHeaders').items();
  const hostHeader = headers.find((header) => header.get('name').text?.toLowerCase() === 'host');
  const path = handler.get('path');
  return {
    checker: KUBELET,
    role,
    field,
    handler,
    containerName: container.get('name').scalar ?? '',
    protocol,
    tls: protocol.value === 'HTTPS' || handler.get('mode').text === 'TLS',
    port: written(port.integer ?? ports.find(({ name }) => name !== undefined && name === port.text)?.number, port),
    portName: port.text,
    path: isHttp ? settingOf(path, path.text ? path.text.replace(/^\/?/, '/') : undefined, '/') : undefined,
    host: optionalText(handler.get('host')),
    hostHeader: hostHeader && optionalText(hostHeader.get('value')),
    headers: headers.map((header) => ({ name: header.get('name').scalar ?? '', value: header.get('value').scalar ?? '' })),
    grpcService: optionalText(handler.get('service')),
    statuses: isHttp ? byDefault(KUBELET_STATUSES, handler) : undefined,
    command: handler.get('command').texts(),
    initialDelay: timing(field, 'initialDelaySeconds'),
    interval: timing(field, 'periodSeconds'),
    timeout: timing(field, 'timeoutSeconds'),
    healthyThreshold: timing(field, 'successThreshold'),
    unhealthyThreshold: timing(field, 'failureThreshold'),
  };
}

function protocolOf(handler: Field): Setting<Protocol> {
  if (handler.name === 'exec') return written('EXEC', handler);
  if (handler.name === 'tcpSocket') return written('TCP', handler);
  if (handler.name === 'grpc') return written('GRPC', handler);
  const scheme = handler.get('scheme');
  return scheme.text?.toUpperCase() === 'HTTPS' ? written('HTTPS', scheme) : written('HTTP', handler);
}

function optionalText(field: Field): Setting<string> | undefined {
  return field.text ? written(field.text, field) : undefined;
}

/** The API server takes 0 for absence, and refuses less. */
function timing(probe: Field, name: keyof typeof PROBE_DEFAULTS): Setting<number> {
  const field = probe.get(name);
  return settingOf(field, (field.integer ?? 0) > 0 ? field.integer : undefined, PROBE_DEFAULTS[name]);
}
