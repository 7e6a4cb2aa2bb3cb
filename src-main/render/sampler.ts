import { structureOf } from '../page/template.ts';

/** A template counts as the same with and without Chrome once this many of its pages were. */
const SAMPLES = 3;

interface Trial {
  started: number;
  same: number;
  differs: boolean;
  waiting: (() => void)[];
}

/** Decides, for `auto`, which pages are worth rendering. */
export class Sampler {
  private readonly trials = new Map<string, Trial>();

  /** `render` resolves with whether Chrome made a difference. Returns whether it was called. */
  async consider(template: string, render: () => Promise<boolean>): Promise<boolean> {
    const whole = this.trial(structureOf(template));
    // One script may do different things in different folders, so each folder gets a sample and a verdict of its own.
    const folder = this.trial(template);
    for (;;) {
      const wanted = whole.same >= SAMPLES && !whole.differs ? 1 : SAMPLES;
      if (!folder.differs && folder.same >= wanted) return false;
      if (folder.differs || folder.started < wanted) break;
      await new Promise<void>((resolve) => folder.waiting.push(resolve));
    }
    folder.started++;
    let differs = true;
    try {
      differs = await render();
    } finally {
      for (const trial of [whole, folder]) {
        trial.differs ||= differs;
        trial.same += Number(!differs);
      }
      for (const wake of folder.waiting.splice(0)) wake();
    }
    return true;
  }

  private trial(key: string): Trial {
    const trial = this.trials.get(key) ?? { started: 0, same: 0, differs: false, waiting: [] };
    this.trials.set(key, trial);
    return trial;
  }
}
