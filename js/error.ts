/** The error that users see, and the unfinished form in which the wrapper throws it to itself. */

/** The kind of mistake behind a {@link TensorError}. */
export type ErrorCode =
  | 'INVALID_RANK'
  | 'OUT_OF_BOUNDS'
  | 'INVALID_SHAPE'
  | 'INVALID_DTYPE'
  | 'INVALID_ARGUMENT'
  | 'TOO_LARGE'
  | 'UNSUPPORTED_RUNTIME';

/** The facts in an error's message, as data. */
export interface ErrorDetails {
  /** The shape that the call was about. */
  readonly shape?: readonly (number | string | null)[] | null;
  /** For a slicing error, the text of each position. */
  readonly slices?: readonly string[];
  readonly [fact: string]: unknown;
}

/**
 * Thrown for bad input, before anything is written.
 * @example
 * try { slice(x, '9'); } catch (error) { error.code; } // 'OUT_OF_BOUNDS'
 */
export class TensorError extends Error {
  override readonly name = 'TensorError';
  readonly code: ErrorCode;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    this.details = details;
  }
}

/**
 * A failure that doesn't know yet where it happened. Each reader that it passes adds a step to
 * `path`, so that calls that succeed never build names such as `pads[1][0]`.
 */
export class Refusal {
  #brand: undefined;
  path = '';

  constructor(
    readonly code: ErrorCode,
    readonly text: string,
    readonly details: ErrorDetails = {},
    readonly origin?: { cause: unknown },
  ) {}

  /** Anything else that was thrown came from the user's own getter or proxy. */
  static from(thrown: unknown): Refusal {
    if (typeof thrown === 'object' && thrown !== null && #brand in thrown) return thrown;
    return new Refusal('INVALID_ARGUMENT', `could not be read: ${reason(thrown)}`, {}, { cause: thrown });
  }

  toError(functionName: string): TensorError {
    const argument = this.path.replace(/^\./, '');
    const message = `${functionName}: ${argument && `${argument} `}${this.text}`;
    return new TensorError(this.code, message, argument ? { ...this.details, argument } : this.details, this.origin);
  }
}

/** Notes the property or index under which `thrown` came up. */
export function within(step: string | number, thrown: unknown): Refusal {
  const refusal = Refusal.from(thrown);
  refusal.path = (typeof step === 'number' ? `[${step}]` : `.${step}`) + refusal.path;
  return refusal;
}

/** The refusal of a value of the wrong type. */
export function mismatch(value: unknown, expected: string, code: ErrorCode = 'INVALID_ARGUMENT'): Refusal {
  const details = typeof value === 'object' || typeof value === 'function' ? {} : { value };
  return new Refusal(code, `is ${show(value)}; it must be ${expected}`, { ...details, expected });
}

/** A short description of a value. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === 'bigint') return BigInt.asIntN(128, value) === value ? `${value}n` : 'a huge bigint';
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  return kind === 'Object' ? 'an object' : `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

/** What a thrown value says, even if asking it throws again. */
export function reason(thrown: unknown): string {
  try {
    return String((thrown as Error | undefined)?.message ?? thrown);
  } catch {
    return 'it threw';
  }
}
