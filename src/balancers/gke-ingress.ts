import { extraSettings, negBackend } from './shared/gke-backend';
import { unsupported } from './shared/pick-check';
import { reserve } from './shared/reserve';
import { speechOf } from '../constructs/networking/app-protocol';
import type { IIngressBalancer } from '../constructs/networking/balancer';
import type { BackendFacts, IngressFacts, PortFacts } from '../constructs/networking/balancer-facts';
import type { BackendSettings, IngressObject, IngressSettings } from '../constructs/networking/balancer-settings';
import { BACKEND_CONFIG, FRONTEND_CONFIG, INGRESS_ANNOTATION, INGRESS_CLASS, SERVICE_ANNOTATION } from '../platforms/gke/keys';
import { INGRESS_CLASS_ANNOTATION } from '../platforms/kubernetes/keys';
import { CheckProtocol } from '../spec/check';
import { invalid, onlyProps } from '../spec/input';

const MAX_CERTIFICATE_DOMAINS = 100;
const MAX_DOMAIN_LENGTH = 63;
const { backendConfig, betaBackendConfig, appProtocols, alphaAppProtocols, neg } = SERVICE_ANNOTATION;
const RESERVED_ON_INGRESS = Object.freeze(reserve([backendConfig, betaBackendConfig, appProtocols, neg], 'GKE reads it only on the Service, where it is derived'));
const RESERVED_ON_SERVICE = Object.freeze(reserve([betaBackendConfig, alphaAppProtocols], 'it is the old name of an annotation that GkeIngress derives'));

/** Props of `GkeIngress`. */
export interface GkeIngressProps {
  /**
   * Whether the balancer is regional and reachable only inside the VPC. It needs a proxy-only subnet.
   *
   * With TLS it serves HTTP too only if `staticIpName` names an address of purpose `SHARED_LOADBALANCER_VIP`.
   *
   * @default false
   */
  readonly internal?: boolean;

  /**
   * The name of a reserved address: a global one, or a regional one if `internal`.
   *
   * @default - an ephemeral address
   */
  readonly staticIpName?: string;

  /**
   * Whether to have Google issue a certificate for the hosts of the routes. External only.
   *
   * @default false
   */
  readonly managedCertificate?: boolean;

  /**
   * Whether to redirect HTTP to HTTPS. External only, and it needs a certificate.
   *
   * @default false
   */
  readonly redirectToHttps?: boolean;

  /**
   * Further fields for the `spec` of every backend's BackendConfig, such as `securityPolicy`, `iap` or `timeoutSec`.
   *
   * For one backend alone, patch `service.companion('BackendConfig')`.
   *
   * @default - only the health check and draining
   */
  readonly backendConfig?: { [field: string]: unknown };
}

/** GKE's Ingress controller, sending straight to pods. It runs HTTP and HTTPS checks, and passes only status 200. */
export class GkeIngress implements IIngressBalancer {
  constructor(private readonly props: GkeIngressProps = {}) {}

  public configureIngress(ingress: IngressFacts): IngressSettings {
    const { internal, staticIpName, managedCertificate, redirectToHttps } = this.props;
    const servesTls = ingress.tls.length > 0 || managedCertificate
      || [INGRESS_ANNOTATION.preSharedCert, INGRESS_ANNOTATION.managedCertificates].some((key) => key in ingress.annotations);
    this.validate(ingress, servesTls);
    const objects: IngressObject[] = [];
    if (managedCertificate) objects.push({ apiVersion: 'networking.gke.io/v1', kind: 'ManagedCertificate', spec: { domains: domains(ingress) } });
    if (redirectToHttps) objects.push({ ...FRONTEND_CONFIG, spec: { redirectToHttps: { enabled: true } } });
    return {
      annotations: {
        // GKE ignores an Ingress that names its class only in `ingressClassName`.
        [INGRESS_CLASS_ANNOTATION]: internal ? INGRESS_CLASS.internal : INGRESS_CLASS.external,
        [internal ? INGRESS_ANNOTATION.regionalStaticIp : INGRESS_ANNOTATION.globalStaticIp]: staticIpName,
        [INGRESS_ANNOTATION.allowHttp]: internal && servesTls && !staticIpName ? 'false' : undefined,
        [INGRESS_ANNOTATION.managedCertificates]: managedCertificate ? ingress.name : undefined,
        [INGRESS_ANNOTATION.frontendConfig]: redirectToHttps ? ingress.name : undefined,
      },
      reservedAnnotations: RESERVED_ON_INGRESS,
      objects,
      backendObjects: [{ perPort: true, ...BACKEND_CONFIG }],
    };
  }

  public configureIngressBackend(backend: BackendFacts): BackendSettings {
    const { port, objectNames } = backend;
    const { check, type, timing, connectionDraining, shutdownDelaySeconds, flows } = negBackend(
      'GkeIngress', backend, (candidate) => unsupported(candidate, [CheckProtocol.HTTP, CheckProtocol.HTTPS]), this.props.internal ?? false);
    const healthCheck = { type, port: check.port, requestPath: check.path, ...timing };
    return {
      annotations: {
        [neg]: { ingress: true },
        [backendConfig]: { ports: { [port.port]: objectNames[BACKEND_CONFIG.kind] } },
        [appProtocols]: { [port.name]: backendProtocol(port) },
      },
      reservedAnnotations: RESERVED_ON_SERVICE,
      objectSpecs: { [BACKEND_CONFIG.kind]: { ...this.props.backendConfig, healthCheck, connectionDraining } },
      shutdownDelaySeconds,
      flows,
    };
  }

  private validate({ tls }: IngressFacts, servesTls: boolean): void {
    const { props } = this;
    onlyProps('GkeIngress', props, ['internal', 'staticIpName', 'managedCertificate', 'redirectToHttps', 'backendConfig']);
    extraSettings('backendConfig', props.backendConfig, ['healthCheck', 'connectionDraining']);
    for (const prop of ['managedCertificate', 'redirectToHttps'] as const) {
      if (props.internal && props[prop]) throw invalid(prop, true, 'an internal GKE Ingress cannot have that; leave it out, or use a GkeGateway');
    }
    if (props.redirectToHttps && !servesTls) throw invalid('redirectToHttps', true, 'there is no certificate; give tls or managedCertificate');
    if (props.staticIpName !== undefined && /^[\d.]*$|:/.test(props.staticIpName) && !`${props.staticIpName}`.includes('${')) {
      throw invalid('staticIpName', props.staticIpName, 'give the name of a reserved address, not the address');
    }
    const withoutSecret = tls.findIndex(({ secretName }) => !secretName);
    if (withoutSecret >= 0) throw new Error(`tls[${withoutSecret}].secretName is missing: GKE needs a Secret, so name one or use managedCertificate`);
  }
}

function backendProtocol({ appProtocol }: PortFacts): string {
  const { tls, version } = speechOf(appProtocol);
  if (version === 'HTTP1') return tls ? 'HTTPS' : 'HTTP';
  if (tls) return 'HTTP2';
  throw invalid('appProtocol', appProtocol, 'a GKE Ingress speaks HTTP/2 and gRPC only over TLS; serve TLS and say AppProtocol.GRPC_TLS or .HTTP2, or use a GkeGateway');
}

function domains({ hosts }: IngressFacts): string[] {
  if (hosts.length === 0 || hosts.length > MAX_CERTIFICATE_DOMAINS) {
    throw new Error(`managedCertificate needs 1 to ${MAX_CERTIFICATE_DOMAINS} hosts, and routes has ${hosts.length}: change the routes' hosts, or use tls`);
  }
  const unfit = hosts.find((host) => String(host).startsWith('*') || host.length > MAX_DOMAIN_LENGTH);
  if (unfit) throw invalid('a host of routes', unfit, `managedCertificate takes no wildcard and at most ${MAX_DOMAIN_LENGTH} characters; use tls with a Secret`);
  return hosts;
}
