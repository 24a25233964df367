#!/usr/bin/env node
// kubectl runs this as kubectl_complete-berth, to complete `kubectl berth`.
process.argv.splice(2, 0, "__complete", "--");
// By URL, so that the bundler leaves the program in one piece.
await import(new URL("berth.js", import.meta.url).href);
