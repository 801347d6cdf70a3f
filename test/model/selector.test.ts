import { KubeObject } from '../../src/model/object';
import { LabelIndex, labelSelector } from '../../src/model/selector';

const index = new LabelIndex<string>();
index.add('shop', { app: 'web', tier: 'front' }, 'web');
index.add('shop', { app: 'web', tier: 'front', role: 'leader' }, 'web');
index.add('shop', { app: 'api', version: 2 }, 'api');
index.add('other', { app: 'web' }, 'abroad');

test.each([
  [{}, ['web', 'api']],
  [{ matchLabels: { app: 'web' } }, ['web']],
  [{ matchLabels: { app: 'api', tier: 'front' } }, []],
  [{ matchLabels: { version: '2' } }, ['api']],
  [{ matchExpressions: [{ key: 'app', operator: 'In', values: ['api', 'db'] }] }, ['api']],
  [{ matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['front'] }] }, ['api']],
  [{ matchExpressions: [{ key: 'role', operator: 'Exists' }] }, ['web']],
  [{ matchExpressions: [{ key: 'constructor', operator: 'DoesNotExist' }] }, ['web', 'api']],
  [{ matchExpressions: [{ key: 'app', operator: 'Like', values: ['web'] }] }, []],
])('%j selects %j', (spec, selected) => {
  expect(index.select('shop', labelSelector(new KubeObject({ data: { spec }, scope: '' }).spec))).toEqual(selected);
});
