// Adds `stream` and `turn`: a provider's events go through the Agents SDK that the release pins, and then through
// the worker's own functions, read from OPENGENI_SOURCE. The answer is what the worker writes for each call.
import { RunRawModelStreamEvent, setTracingDisabled } from "@openai/agents-core";
import * as sdk from "@openai/agents-openai";
import OpenAI from "openai";
import { operations } from "./reference";
import { billing, declarations, events, resolved, scope } from "./worker";

setTracingDisabled(true);
let written: { usageEvents: any[]; debit: any; usage: any };
const all = {
  ...scope,
  ...sdk,
  CODEX_PROVIDER_ID: "codex-subscription",
  UnknownModelFinishReasonError: Error,
  recordUsageEvent: (_: unknown, { eventType, quantity, unit, sourceResourceType, sourceResourceId, idempotencyKey }: any) =>
    written.usageEvents.push({ eventType, quantity, unit, sourceResourceType, sourceResourceId, idempotencyKey }),
  applyCreditDebitUpToBalance: (_: unknown, { accountId, workspaceId, ...debit }: any) => (written.debit = debit),
  recordCompletedModelCallBeforeOwnershipFences: (steps: any) => steps.recordUsage(),
  modelCallAccountContext: () => ({}),
  recordModelInputTokens: () => {},
  emitModelCallUsage: ({ sourceKey, normalizedUsage: { telemetry, totalTokens } }: any) =>
    (written.usage = { sourceKey, tokens: { ...telemetry, totalTokens }, providerCostMicros: null }),
  recordAuthoritativeModelCallFact: (fact: any) => (written.usage.providerCostMicros = fact.billing.estimatedProviderCostMicros),
};
const ofAnyRelease = `compaction: processCompactionModelUsageEvent, compactionState: createCompactionModelUsageEventState,
  read: modelResponseUsageFromResponse, isFailed: isFailedCompactionProviderResponse`;
const steps = declarations(billing, /^recordModelUsageAndDebit|^sanitizedModel|^modelUsageSourceKey|^(create|process|assert)(ModelResponse|CompactionModel)/);
const worker = new Function(
  ...Object.keys(all),
  `${declarations(events, /FromResponse$|Prop$|^model\w*Response\w*FromSdkEvent$/)}
   ${declarations("packages/runtime/src/index.ts", /^isFailedCompactionProviderResponse$/)}
   ${steps}
   ${steps.includes("processModelResponseUsageEvent")
     ? `return { Chat: OpenAIChatCompletionsModel, state: createModelResponseUsageEventState,
          step: processModelResponseUsageEvent, ${ofAnyRelease} };`
     : `${declarations("packages/runtime/src/model-provider-routing.ts", /FinishReason$|^OpenGeniChatCompletionsModel$/)}
        return { Chat: OpenGeniChatCompletionsModel, state: createModelResponseEventState,
          step: processModelResponseTerminalEvent, checkSpeed: assertModelResponseLatencyMode, ${ofAnyRelease} };`}`,
)(...Object.values(all));

/** Runs one stream, and says whether the turn then fails. `data` are the stream's `data:` values. */
async function stream(call: any, api: string, data: unknown[]): Promise<boolean> {
  const body = `${data.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")}data: [DONE]\n\n`;
  const fetch = async () => new Response(body, { headers: { "content-type": "text/event-stream" } });
  const client = new OpenAI({ apiKey: "unused", fetch, maxRetries: 0, logLevel: "off" });
  const caller = new (api === "chat" ? worker.Chat : sdk.OpenAIResponsesModel)(client, call.model);
  const request = { input: "Hello", modelSettings: {}, tools: [], handoffs: [], outputType: "text", tracing: false };
  let fails = true; // The SDK's runner fails a stream that ends without a response.
  for await (const data of caller.getStreamedResponse(request)) {
    const event = new RunRawModelStreamEvent(data);
    await worker.step({ ...call, event });
    worker.checkSpeed?.({ event, requested: call.latencyMode, model: call.model, providerId: call.provider });
    if (data.type === "response_done") fails = false;
  }
  return fails;
}

/** Charges the whole reply to a request for a summary, and says whether the turn then fails. */
async function compaction(call: any, api: string, reply: unknown): Promise<boolean> {
  const usage = worker.read(reply);
  if (usage) await worker.compaction({ ...call, usage });
  return api !== "chat" && worker.isFailed(reply);
}

/** The `calls` of turn `t1`, in session `s1` and dispatch `d1`. Each has `events`, or the reply to a `compaction`. */
operations.turn = async (settings, a) => {
  const { provider, model } = resolved(settings, a.model);
  const turn = {
    settings, dispatchId: "d1", sessionId: "s1", turnId: "t1", provider: provider.id, model: model.id,
    latencyMode: a.latencyMode ?? "standard", externallyBilled: model.billing.metering === "external",
  };
  const claimed = new Set();
  const [responses, compactions] = [worker.state(claimed), worker.compactionState(claimed)];
  const answers = [];
  for (const call of a.calls) {
    written = { usageEvents: [], debit: null, usage: null };
    const run = call.compaction
      ? compaction({ ...turn, state: compactions }, provider.api, call.compaction)
      : stream({ ...turn, state: responses }, provider.api, call.events);
    const fails = await run.catch((error) => {
      if (error instanceof ReferenceError) throw error;
      return true;
    });
    answers.push({ ...written, fails });
  }
  return answers;
};

/** The first call of that turn, in brief. */
operations.stream = async (settings, a) => {
  const [{ usageEvents, debit, fails }] = (await operations.turn!(settings, { ...a, calls: [a] })) as any;
  return {
    usageEvents: usageEvents.map(({ sourceResourceType, sourceResourceId, ...event }: any) => event),
    debit: debit && { requestedAmountMicros: debit.requestedAmountMicros, idempotencyKey: debit.idempotencyKey, metadata: debit.metadata },
    fails,
  };
};
