export { type ElectionOptions, runElection } from "./election.ts";
