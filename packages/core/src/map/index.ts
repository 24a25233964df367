export { drawMap } from "./draw.ts";
