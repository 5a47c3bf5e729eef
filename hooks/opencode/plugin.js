const PROJECT_COMMAND = {
  description: "Show this session's gitproj project, switch to another, or undo what the session recorded",
  template: `[gitproj] /project $ARGUMENTS

gitproj's prompt hook has already carried out this command. Its result is in your context, after "gitproj /project:".
Tell the user that result in a sentence or two, and run nothing.
If there is no such result, say that gitproj's hooks are not running, and that "gitproj status" shows why.`,
};

export const Gitproj = async ({ client, directory }) => {
  // The sessions that were created in this process, each with its parent if it is a subagent's.
  const parents = new Map();
  // The user's own sessions that have had a prompt in this process.
  const sessions = new Map();

  async function rootOf(id) {
    if (parents.has(id)) return parents.get(id) ? rootOf(parents.get(id)) : id;
    if (sessions.has(id)) return id;
    const parent = (await client.session.get({ path: { id } })).data?.parentID;
    return parent ? rootOf(parent) : id;
  }

  const send = (hook, session, more) =>
    forward("opencode", { hook, directory, session, turn: sessions.get(session)?.turn, ...more });

  async function onPrompt({ sessionID }, { message, parts }) {
    if ((await rootOf(sessionID)) !== sessionID) return;
    const answers = [];
    if (!sessions.has(sessionID)) {
      sessions.set(sessionID, {});
      answers.push(await send("session.start", sessionID, { resumed: !parents.has(sessionID) }));
    }
    // Text that is typed while a turn runs belongs to that turn.
    if (!sessions.get(sessionID).turn) sessions.set(sessionID, { turn: message.id, said: [] });
    const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text);
    sessions.get(sessionID).said.push({ role: "user", text: typed.join("\n") });
    answers.push(await send("chat.message", sessionID, { text: typed.join("\n") }));
    const text = answers.map((answer) => answer.context).filter(Boolean).join("\n\n");
    if (text) {
      const id = `${parts.at(-1).id}g`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    }
    for (const answer of answers.filter((answer) => answer.message)) {
      guarded(() => client.tui.showToast({ body: { message: answer.message, variant: "info" } }))();
    }
  }

  async function onEvent({ event: { type, properties } }) {
    if (type === "session.created") parents.set(properties.info.id, properties.info.parentID);
    const id = properties?.sessionID;
    const session = sessions.get(id);
    if (!session) return;
    if (type === "session.error") session.error = properties.error?.name;
    if (type === "session.compacted") {
      // No message can be added now. The system prompt holds the brief until the next prompt brings it for good.
      const brief = session.turn && send(type, id);
      Object.assign(session, { brief, compacting: false, error: undefined });
      await send("context.lost", id);
    }
    if (type === "session.idle" && session.turn) {
      const sent = send(type, id, { said: session.said, error: session.error });
      sessions.set(id, {});
      await sent;
    }
  }

  async function sendTool(hook, { tool, sessionID, args }) {
    const root = await rootOf(sessionID);
    return send(hook, root, { tool, args, subagent: root === sessionID ? undefined : sessionID });
  }

  const hooks = {
    config(config) {
      config.command = { project: PROJECT_COMMAND, ...config.command };
      if (WITH_MCP) config.mcp = { gitproj: { type: "local", command: [PYTHON, ...OPTIONS, "mcp"] }, ...config.mcp };
    },
    event: onEvent,
    "chat.message": onPrompt,
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const answer = await sessions.get(sessionID)?.brief;
      if (answer?.context) system.push(answer.context);
    },
    "experimental.session.compacting"({ sessionID }) {
      if (sessions.has(sessionID)) sessions.get(sessionID).compacting = true;
    },
    "experimental.text.complete"({ sessionID }, { text }) {
      const session = sessions.get(sessionID);
      if (!session?.compacting) session?.said?.push({ role: "assistant", text });
    },
    async "tool.execute.before"(input, { args }) {
      if (input.tool.startsWith("gitproj_")) Object.assign(args, (await sendTool("tool.execute.before", input)).arguments);
    },
    async "tool.execute.after"(input, output) {
      const { context } = await sendTool("tool.execute.after", input);
      if (context && typeof output.output === "string") output.output += `\n\n${context}`;
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.GITPROJ_OPENCODE_SESSION = await rootOf(sessionID);
    },
    // Calls run in order, so this also waits for those that events started, which OpenCode does not.
    dispose: () => Promise.all([...sessions.keys()].map((id) => send("dispose", id))),
  };
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(hook)]));
};
