export { BerthError, type ErrorDetails, messageOf } from "./berth-error.ts";
export { type ErrorCode, errorCodes } from "./codes.ts";
