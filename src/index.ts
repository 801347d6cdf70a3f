export { Check, CheckProtocol } from './spec/check';
export type { CheckOptions, GrpcCheckOptions, HttpCheckOptions, TcpCheckOptions } from './spec/check';
export * from './spec/health-spec';

export { ApiObjects } from './constructs/api-objects';
export type { Claim } from './constructs/workloads/claims';
export type { ProbedPodOptions, ProbedReplicasOptions } from './constructs/workloads/own-workload';
export * from './constructs/workloads/probed-daemon-set';
export * from './constructs/workloads/probed-deployment';
export * from './constructs/workloads/probed-stateful-set';
export { ProbedWorkload } from './constructs/workloads/probed-workload';
export type { HealthOptions, IProbedWorkload, ProbedWorkloadProps } from './constructs/workloads/probed-workload';
export * from './constructs/rabbitmq/probed-rabbitmq-cluster';
export * from './constructs/machines/machine-health-check';
export * from './constructs/machines/machines';
export * from './constructs/machines/props';

export { AppProtocol } from './constructs/networking/app-protocol';
export type { IIngressBalancer, IRouteBalancer, IServiceBalancer } from './constructs/networking/balancer';
export * from './constructs/networking/balancer-facts';
export * from './constructs/networking/balancer-settings';
export * from './constructs/networking/health-checked-service';
export * from './constructs/networking/load-balanced-ingress';
export * from './constructs/networking/load-balanced-route';
export type { AllowBalancerTrafficOptions, ControllerPods } from './constructs/networking/network-policy';
export type { Backend, Route } from './constructs/networking/routes';
export type { ServicePort } from './constructs/networking/service-ports';

export * from './balancers/aws-alb';
export * from './balancers/aws-gateway';
export * from './balancers/aws-nlb/aws-nlb';
export * from './balancers/aws-nlb/props';
export * from './balancers/azure-load-balancer';
export * from './balancers/cluster-gateway';
export * from './balancers/cluster-ingress';
export * from './balancers/gke-gateway';
export * from './balancers/gke-ingress';
export * from './balancers/gke-load-balancer';
export * from './balancers/traffic-policy';

export * from './audit/fail-on';
export * from './cli/validation-plugin';
export * from './constructs/guard/health-audit';
export * from './constructs/guard/health-finding';
