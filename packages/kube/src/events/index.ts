export { EventRecorder, type Subject } from "./recorder.ts";
