// Every key that a controller reads, without its prefix. One that ends in `.*` takes any suffix after the dot.

export const SHARED_SERVICE_KEYS: readonly string[] = [
  'access-log-enabled', 'access-log-s3-bucket-name', 'access-log-s3-bucket-prefix', 'additional-resource-tags', 'backend-protocol',
  'cross-zone-load-balancing-enabled', 'eip-allocations', 'healthcheck-healthy-threshold', 'healthcheck-interval', 'healthcheck-path',
  'healthcheck-port', 'healthcheck-protocol', 'healthcheck-timeout', 'healthcheck-unhealthy-threshold', 'internal',
  'private-ipv4-addresses', 'proxy-protocol', 'security-groups', 'ssl-cert', 'ssl-negotiation-policy', 'ssl-ports', 'subnets',
  'target-group-attributes', 'target-node-labels', 'type',
];

export const CONTROLLER_SERVICE_KEYS: readonly string[] = [
  'alpn-policy', 'attributes', 'disable-nlb-sg', 'enable-icmp-for-path-mtu-discovery', 'enable-prefix-for-ipv6-source-nat',
  'enable-tcp-udp-listener', 'healthcheck-success-codes', 'inbound-sg-rules-on-private-link-traffic', 'ip-address-type', 'ipv6-addresses',
  'listener-attributes.*', 'manage-backend-security-group-rules', 'minimum-load-balancer-capacity', 'multi-cluster-target-group', 'name',
  'nlb-target-type', 'proxy-protocol-per-target-group', 'quic-enabled-ports', 'scheme', 'security-group-prefix-lists',
  'source-nat-ipv6-prefixes', 'target-group-attributes.*',
];

export const LEGACY_SERVICE_KEYS: readonly string[] = [
  'access-log-emit-interval', 'connection-draining-enabled', 'connection-draining-timeout', 'connection-idle-timeout',
  'extra-security-groups',
];

export const INGRESS_KEYS: readonly string[] = [
  'acm-pca-arn', 'actions.*', 'auth-idp-cognito', 'auth-idp-oidc', 'auth-on-unauthenticated-request', 'auth-scope', 'auth-session-cookie',
  'auth-session-timeout', 'auth-type', 'backend-protocol', 'backend-protocol-version', 'certificate-arn', 'conditions.*', 'create-acm-cert',
  'customer-owned-ipv4-pool', 'dry-run-plan', 'enable-frontend-nlb', 'frontend-nlb-attributes', 'frontend-nlb-eip-allocations',
  'frontend-nlb-healthcheck-healthy-threshold-count', 'frontend-nlb-healthcheck-interval-seconds', 'frontend-nlb-healthcheck-path',
  'frontend-nlb-healthcheck-port', 'frontend-nlb-healthcheck-protocol', 'frontend-nlb-healthcheck-success-codes',
  'frontend-nlb-healthcheck-timeout-seconds', 'frontend-nlb-healthcheck-unhealthy-threshold-count', 'frontend-nlb-listener-port-mapping',
  'frontend-nlb-scheme', 'frontend-nlb-security-groups', 'frontend-nlb-subnets', 'frontend-nlb-tags', 'group.name', 'group.order',
  'healthcheck-interval-seconds', 'healthcheck-path', 'healthcheck-port', 'healthcheck-protocol', 'healthcheck-timeout-seconds',
  'healthy-threshold-count', 'inbound-cidrs', 'ip-address-type', 'ipam-ipv4-pool-id', 'jwt-validation', 'listen-ports',
  'listener-attributes.*', 'load-balancer-attributes', 'load-balancer-name', 'manage-backend-security-group-rules',
  'minimum-load-balancer-capacity', 'multi-cluster-target-group', 'mutual-authentication', 'scheme', 'security-group-prefix-lists',
  'security-groups', 'shield-advanced-protection', 'ssl-policy', 'ssl-redirect', 'subnets', 'success-codes', 'tags',
  'target-control-port.*', 'target-group-attributes', 'target-node-labels', 'target-type', 'transforms.*', 'unhealthy-threshold-count',
  'use-regex-path-match', 'waf-acl-id', 'wafv2-acl-arn', 'wafv2-acl-name', 'web-acl-id',
];
