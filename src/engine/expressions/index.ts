/** Conductor's `${…}` dialect. */

export { ExpressionError } from './budget.js';
export { javaText } from './java-text.js';
export { mistakesIn } from './mistakes.js';
export { type ExpressionContext, resolveParameters } from './resolve.js';
