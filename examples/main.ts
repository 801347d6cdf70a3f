// What `cdk8s synth` runs here. Each example is an app of its own, and writes its manifests when it is loaded.
import './adopt-chart';
import './any-cloud';
import './aws-alb';
import './aws-nlb';
import './gke-ingress';
import './machines';
import './network-policy';
import './rabbitmq';
import './rabbitmq-operator';
import './take-over';
