#!/usr/bin/env node
// kubectl runs this as kubectl_complete-berth, to complete `kubectl berth`.
process.argv.splice(2, 0, "__complete", "--");
void import("../main.ts");
