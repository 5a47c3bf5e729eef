export default guarded((pi) => {
  // The running turn: its id, the text as it was typed, and the model's latest message.
  let turn = {};
  let typed;
  // Context for tools that a script called, which goes to the model with the script's own result.
  const owed = [];

  async function send(type, ctx, more) {
    const session = ctx.sessionManager.getSessionId();
    const transcript = ctx.sessionManager.getSessionFile();
    const answer = await forward("pi", { type, cwd: ctx.cwd, session, transcript, turn: turn.id, ...more });
    if (answer.message && ctx.hasUI) ctx.ui.notify(answer.message, "info");
    return answer;
  }

  const hidden = (content) => ({ customType: "gitproj", content, display: false });
  const tell = ({ context }) => void (context && pi.sendMessage(hidden(context), { triggerTurn: false }));
  const on = (type, handler) => pi.on(type, guarded(handler));

  const projectCommand = {
    description: "Show this session's gitproj project, switch to another, or undo what the session recorded",
    handler: guarded(async (given, ctx) => {
      await ctx.waitForIdle();
      const answer = await send("command", ctx, { text: `/project ${given}` });
      const silence = "gitproj did not answer; `gitproj status` shows why";
      if (!ctx.hasUI) console.error(answer.message ?? silence);
      else if (!answer.message) ctx.ui.notify(silence, "warning");
      tell(answer);
    }),
  };

  on("session_start", async ({ type }, ctx) => {
    if (!pi.getCommands().some(({ name }) => name === "project")) pi.registerCommand("project", projectCommand);
    const resumed = ctx.sessionManager.getBranch().some((entry) => entry.message?.role === "user");
    tell(await send(type, ctx, { resumed }));
  });
  on("input", async ({ type, text, source, streamingBehavior }, ctx) => {
    if (source === "extension") return;
    if (streamingBehavior) tell(await send(type, ctx, { text }));
    else typed = text;
  });
  on("before_agent_start", async ({ type }, ctx) => {
    turn = { id: turn.id ?? crypto.randomUUID() };
    const text = typed;
    typed = undefined;
    const { context } = await send(type, ctx, { text });
    if (context) return { message: hidden(context) };
  });
  on("tool_call", async ({ type, toolName, input }, ctx) => {
    if (toolName.startsWith("mcp__gitproj__")) Object.assign(input, (await send(type, ctx, { toolName })).arguments);
  });
  on("tool_result", async ({ type, toolName, input, isError, content, structuredContent, parentToolCallId }, ctx) => {
    const { context } = await send(type, ctx, { toolName, input, isError });
    if (context) owed.push({ type: "text", text: context });
    if (owed.length && !parentToolCallId) return { content: [...content, ...owed.splice(0)], structuredContent };
  });
  on("agent_end", ({ messages }) => {
    turn.message = messages.findLast(({ role }) => role === "assistant");
  });
  on("agent_settled", async ({ type, aborted }, ctx) => {
    const { content, stopReason } = turn.message ?? {};
    const sent = send(type, ctx, { aborted, content, stopReason });
    turn = {};
    await sent;
  });
  on("session_compact", async ({ type }, ctx) => {
    const answer = await send(type, ctx);
    // Steering reaches the very next request, but after the model's last reply it would cause one more.
    if (answer.context && turn.id && !turn.message) pi.sendMessage(hidden(answer.context), { deliverAs: "steer" });
    else tell(answer);
  });
  on("session_tree", async ({ type }, ctx) => void (await send(type, ctx)));
  on("session_shutdown", async ({ type }, ctx) => void (await send(type, ctx)));

  if (WITH_MCP) pi.registerMcpServer("gitproj", { command: PYTHON, args: [...OPTIONS, "mcp"], exposure: "direct" });
});
