import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** Starts the Chromium on the PATH, or the one that `CHROMIUM` names. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
