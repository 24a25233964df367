import type { Routes } from "../context.ts";
import { changeRoutes } from "./changes.ts";
import { claimRoutes } from "./claims.ts";
import { findingRoutes } from "./findings.ts";
import { forwardRoutes } from "./forwards.ts";
import { healthRoutes } from "./health.ts";
import { holderRoutes } from "./holders.ts";
import { mapRoutes } from "./map.ts";
import { pageRoutes } from "./page.ts";
import { poolRoutes } from "./pools.ts";

/** Every group of calls. A new one is added here. */
export const routes: readonly Routes[] = [
  // In the order of the OpenAPI document.
  claimRoutes,
  forwardRoutes,
  poolRoutes,
  mapRoutes,
  holderRoutes,
  findingRoutes,
  changeRoutes,
  healthRoutes,
  pageRoutes,
];
