// Changes go to the server one at a time, so the last key pressed is the one that counts.

let queue = Promise.resolve();
let waiting = 0;

export function inTurn(save) {
  waiting += 1;
  queue = queue.then(save).catch(reportError).finally(() => (waiting -= 1));
}

// Resolves when every change made so far has been answered.
export const settled = () => queue;

export const isSaving = () => waiting > 0;
