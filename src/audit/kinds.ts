import { groupOf } from '../model/object';

const CORE_KINDS = ['Service', 'Pod', 'ReplicationController', 'Namespace', 'Node', 'ConfigMap'];

const UNREAD_GROUPS = [
  'rbac.authorization.k8s.io',
  'apiextensions.k8s.io',
  'apiregistration.k8s.io',
  'admissionregistration.k8s.io',
  'certificates.k8s.io',
  'coordination.k8s.io',
  'discovery.k8s.io',
  'events.k8s.io',
  'flowcontrol.apiserver.k8s.io',
  'node.k8s.io',
  'scheduling.k8s.io',
  'storage.k8s.io',
  'cert-manager.io',
  'external-secrets.io',
  'monitoring.coreos.com',
];

/** False for kinds that no rule ever reads. Any unknown kind may matter, since it may hold a pod template. */
export function mayMatter(apiVersion: string, kind: string): boolean {
  const group = groupOf(apiVersion);
  if (group === '') return CORE_KINDS.includes(kind);
  return !UNREAD_GROUPS.includes(group) && kind !== 'SealedSecret' && kind !== 'ControllerRevision';
}
