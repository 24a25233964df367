packages:
  - packages/*
  - apps/*

overrides:
  # The undici that the client asks for does not load on Node 20.
  "@kubernetes/client-node>undici": 7.30.5

patchedDependencies:
  # kubectl and Flux take any indentation between brackets or quotes, and people's files rely on that.
  js-yaml@5.6.2: patches/js-yaml@5.6.2.patch

onlyBuiltDependencies:
  - esbuild

# Tests and benchmarks anywhere in the tree import workspace packages by name.
publicHoistPattern:
  - "@berth/*"
