// A RabbitmqCluster that is slow to start, as on Fargate, with a liveness check that must not kill it meanwhile.
import { ApiObject, App, Chart, Duration } from 'cdk8s';
import { Check, ProbedRabbitmqCluster } from 'cdk8s-health';

export const app = new App();
const chart = new Chart(app, 'rabbitmq-operator', { namespace: 'messaging' });

const cluster = new ApiObject(chart, 'Events', {
  apiVersion: 'rabbitmq.com/v1beta1',
  kind: 'RabbitmqCluster',
  metadata: { name: 'events' },
  spec: { replicas: 3 },
});
new ProbedRabbitmqCluster(chart, 'Health', {
  cluster,
  operatorVersion: '2.16.0',
  health: {
    readiness: Check.tcp({ port: 'amqp' }),
    liveness: Check.tcp({ port: 'epmd' }),
    startWithin: Duration.seconds(100),
  },
});

app.synth();
