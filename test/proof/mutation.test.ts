import { mutantsOf } from './mutants';
import { SURVIVORS } from './survivors';
import { alarms } from '../support/charts';
import { EXAMPLES, loadExample } from '../support/examples';

const excused = new Set<RegExp>();
const count = { mutants: 0, found: 0 };

test.each(EXAMPLES)('every harmful change to a health field of %s is found', (example) => {
  const unexplained = new Set<string>();
  const before = count.found;
  for (const chart of loadExample(example).charts) {
    for (const { name, objects } of mutantsOf(chart.toJson())) {
      count.mutants++;
      if (alarms(objects).length > 0) {
        count.found++;
        continue;
      }
      const survivor = `${chart.node.id}: ${name}`;
      const [pattern] = SURVIVORS.find(([candidate]) => candidate.test(survivor)) ?? [];
      if (pattern) excused.add(pattern);
      else unexplained.add(survivor);
    }
  }
  expect([...unexplained]).toEqual([]);
  expect(count.found).toBeGreaterThan(before);
});

test('every excuse is still needed', () => {
  if (process.env.PROOF_RUNS) process.stderr.write(`${JSON.stringify(count)}\n`);
  expect(SURVIVORS.filter(([pattern]) => !excused.has(pattern))).toEqual([]);
});
