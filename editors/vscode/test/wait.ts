import { setTimeout as sleep } from 'node:timers/promises';

/** How long anything may take, in milliseconds. Only a failing test waits that long, so it allows for a very busy machine. */
export const patience = 180_000;

/**
 * Repeats an attempt until it does not throw, and else throws its last error.
 * An attempt that waits for something should give up after `timeout`, which grows, so that a slow editor gets its time.
 */
export async function eventually<T>(attempt: (timeout: number) => T | Promise<T>): Promise<T> {
  const start = Date.now();
  for (;;) {
    try {
      return await attempt(3000 + Date.now() - start);
    } catch (error) {
      if (Date.now() - start > patience) {
        throw error;
      }
    }
    await sleep(100);
  }
}
