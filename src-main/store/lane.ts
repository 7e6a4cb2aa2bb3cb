import { Worker } from 'node:worker_threads';
import { shippedFile } from './paths.ts';

/** A worker thread that answers its jobs in the order in which it got them. */
export class Lane {
  private readonly worker: Worker;
  private readonly waiting: { resolve(answer: never): void; reject(error: unknown): void }[] = [];
  private failure: unknown;

  constructor(script: 'page-worker' | 'check-worker', workerData: unknown) {
    this.worker = new Worker(shippedFile(`dist/main/${script}.cjs`), {
      workerData,
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    this.worker.on('message', (answer) => this.waiting.shift()?.resolve(answer as never));
    this.worker.on('error', (error) => {
      this.failure = error;
      for (const job of this.waiting.splice(0)) job.reject(error);
    });
  }

  get backlog(): number {
    return this.waiting.length;
  }

  /** For a message that gets no answer. */
  tell(message: unknown): void {
    this.worker.postMessage(message);
  }

  ask<Answer>(job: unknown): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting.push({ resolve, reject });
      this.tell(job);
    });
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }
}
