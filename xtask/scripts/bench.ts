// Times an installed @opengeni/config on the workload that `cargo xtask bench` sends on standard
// input. Prints nanoseconds per call, in the order of that task's rows.
import * as config from "@opengeni/config";
import { readFileSync } from "node:fs";
import { boot } from "./reference";

/** The median of five batches, each long enough for the clock. The search for that length warms the JIT. */
function time(call: () => unknown): number {
  const batch = (calls: number) => {
    const start = Bun.nanoseconds();
    for (let i = 0; i < calls; i++) call();
    return Bun.nanoseconds() - start;
  };
  let calls = 1;
  while (batch(calls) < 200e6) calls *= 2;
  return Array.from({ length: 5 }, () => batch(calls) / calls).sort((a, b) => a - b)[2];
}

const { env, model, usage } = JSON.parse(readFileSync(0, "utf8"));
const { settings, error } = boot(env);
if (error) throw error;
const request = {
  modelId: model,
  requestedModelId: model,
  modelSource: "explicit",
  reasoningEffort: "high",
  reasoningSource: "session",
} as const;
const policy = config.resolveTurnExecutionPolicyV1(settings, request);

const calls = [
  () => config.getSettings(),
  () => config.resolveModelProvider(settings, model),
  () => config.resolveTurnExecutionPolicyV1(settings, request),
  () => config.assertTurnExecutionPolicyMatchesConfigV1(settings, policy, request),
  () => config.calculateModelUsageCostMicros(settings, model, usage),
];
const times = calls.map(time);
console.log(JSON.stringify([times[0], ...times]));
