// Installed by gitproj. `gitproj install` rewrites this file, and `gitproj uninstall` removes it.
// It only forwards events to gitproj, and hands on what gitproj answers.
import { spawn } from "node:child_process";

const PYTHON = "@PYTHON@";
const OPTIONS = "@OPTIONS@";
const WITH_MCP = "@MCP@";
const TIMEOUT_MS = 10_000;
// After a timeout gitproj is left alone for this long, so that a hang costs one wait, not one for every tool.
const PAUSE_MS = 120_000;

let pausedUntil = 0;
let lastCall = Promise.resolve();

function runHook(assistant, payload) {
  if (Date.now() < pausedUntil) return {};
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(payload);
    const child = spawn(PYTHON, [...OPTIONS, "hook", assistant], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const timer = setTimeout(() => {
      pausedUntil = Date.now() + PAUSE_MS;
      child.kill("SIGKILL");
      child.stdout?.destroy();
      reject(new Error("gitproj timed out"));
    }, TIMEOUT_MS);
    const chunks = [];
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on("close", () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks).toString());
    });
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  }).then((output) => JSON.parse(output) ?? {});
}

/** gitproj's answer, {context, message, arguments}, or {} if it has none or fails. Calls run in the order made. */
function forward(assistant, payload) {
  lastCall = lastCall.then(() => runHook(assistant, payload)).catch(() => ({}));
  return lastCall;
}

/** A handler that throws can lose the user's prompt or fail a tool, so none may. */
function guarded(handler) {
  return async (...given) => {
    try {
      return await handler(...given);
    } catch {
      return undefined;
    }
  };
}
