// Prints the version and folder of the installed @opengeni/config, what it exports, and which
// variables it reads.
import * as config from "@opengeni/config";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";

let folder = dirname(realpathSync(Bun.resolveSync("@opengeni/config", import.meta.dir)));
while (!existsSync(join(folder, "package.json"))) folder = dirname(folder);
const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

const variables = new Set<string>();
process.env = new Proxy({}, { get: (_, name) => void variables.add(String(name)) });
config.getSettings();

console.log(JSON.stringify({ version, folder, exports: Object.keys(config), variables: [...variables] }));
