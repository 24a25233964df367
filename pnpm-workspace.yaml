packages:
  - packages/*
  - apps/*

overrides:
  # The undici that the client asks for does not load on Node 20.
  "@kubernetes/client-node>undici": 7.30.5

onlyBuiltDependencies:
  - esbuild

# Tests and benchmarks anywhere in the tree import workspace packages by name.
publicHoistPattern:
  - "@berth/*"
