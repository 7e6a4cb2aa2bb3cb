#!/usr/bin/env node
import { tmpdir } from 'node:os';
import { CommanderError } from 'commander';
import { messageOf } from '../../src-shared/user-error.ts';
import { toUserError } from '../store/files.ts';
import { removeStaleTemporaryFiles } from '../store/temporary-files.ts';
import { EXIT, withRemedy } from './messages.ts';
import { program } from './program.ts';

// The reader of a pipe, such as `head`, may leave early.
process.stdout.on('error', () => undefined);

void removeStaleTemporaryFiles(tmpdir());

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
    return;
  }
  const userError = toUserError(error);
  const sentence = userError ? withRemedy(userError) : `Sitewalk failed unexpectedly: ${messageOf(error)}`;
  console.error(process.env.SITEWALK_DEBUG ? error : sentence);
  process.exitCode = EXIT.failed;
});
