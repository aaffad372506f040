// Reads cases (JSON Lines) on standard input, and prints them with the reference's answers.
import { readFileSync } from "node:fs";
import { type Case, record } from "./reference";

if (process.env.OPENGENI_SOURCE) await import("./stream");

for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const input: Case = JSON.parse(line);
  // Not console.log, which under Bun drops the line end after exactly 4,096 bytes.
  process.stdout.write(`${JSON.stringify(input.difference ? input : await record(input))}\n`);
}
