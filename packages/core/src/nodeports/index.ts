export { type Admission, admit, type Application, type Approval } from "./admit.ts";
export { freeCommonPort } from "./free.ts";
export * from "./hold.ts";
export { belongsInHold, isHandOverDone } from "./holding.ts";
export { findingsOf, judgeNodePorts } from "./judge.ts";
export { claimKeepers, type Keeper } from "./keeper.ts";
export { editedAt, repairManager, slimManagedFields } from "./managed-fields.ts";
export { moveAnnotation, type MoveRecord, readMoveRecord, writeMoveRecord } from "./move-record.ts";
export { movedFrom } from "./move.ts";
export { type Objection, objectionsTo } from "./objections.ts";
export { keeperFrom, type Observation, observeNodePorts } from "./observe.ts";
export { type Plan, planNodePorts, planService, type ServicePlan } from "./plan.ts";
export { defaultNodePortRange, inRange, parseNodePortRange, type PortRange, portsIn } from "./range.ts";
export type { ServiceObject } from "./service-object.ts";
export {
  fieldOf,
  isHealthCheck,
  nodePortsOf,
  nodePortUses,
  readService,
  type ServicePorts,
} from "./service.ts";
export { keeperOf } from "./standing.ts";
export { NodePortState } from "./state.ts";
export {
  describeChanges,
  describeStep,
  type MoveStep,
  type PortChange,
  type Step,
  type Target,
} from "./steps.ts";
export { type Verdict, verdictOn } from "./verdict.ts";
