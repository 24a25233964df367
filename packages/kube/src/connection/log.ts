type Line = (fields: object, message: string) => void;

/** The part of a pino logger that this package writes to. */
export interface Log {
  readonly debug: Line;
  readonly info: Line;
  readonly warn: Line;
  readonly error: Line;
}

const ignore: Line = () => {};

export const silentLog: Log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
