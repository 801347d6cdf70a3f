// Cluster API replaces the machines of one cluster when they fail. Apply it to the management cluster.
import { App, Chart, Duration } from 'cdk8s';
import { MachineHealthCheck, Machines } from 'cdk8s-health';

export const app = new App();
const chart = new Chart(app, 'machines', { namespace: 'fleet' });

new MachineHealthCheck(chart, 'ControlPlane', { clusterName: 'prod', machines: Machines.controlPlane() });
new MachineHealthCheck(chart, 'Workers', {
  clusterName: 'prod',
  machines: Machines.deployment('prod-workers'),
  nodeStartupTimeout: Duration.minutes(15),
  nodeConditions: [{ type: 'KernelDeadlock', timeout: Duration.minutes(1) }],
  maxUnhealthy: '40%',
  machineCount: 5,
});

app.synth();
