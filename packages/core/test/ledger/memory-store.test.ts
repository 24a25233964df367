import { MemoryStore } from "@berth/core/ledger";
import { storeConformance } from "@berth/testing/store-conformance";

storeConformance("memory", async () => {
  const store = new MemoryStore();
  return async () => store;
});
