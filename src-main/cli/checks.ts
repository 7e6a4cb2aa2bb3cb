import { catalogue, infoOf } from '../checks/catalogue.ts';

export function listChecks(asJson: boolean): void {
  const checks = catalogue().map(infoOf);
  const entries = checks.map(
    ({ id, severity, title, why, fix }) => `${id} (${severity})\n  ${title}\n  Why: ${why}\n  Fix: ${fix}`,
  );
  console.log(asJson ? JSON.stringify(checks, null, 2) : entries.join('\n\n'));
}
