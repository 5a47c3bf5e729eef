def test_outgoing_by_session_and_as_markdown(repo, remote):
    repo.project.add_todo("old todo")
    repo.project.commit()
    repo.git("push", "-q")
    repo.git("switch", "-qc", "feature")
    repo.project.add_decision("use *YAML* <b>", why="@everyone reads it")
    repo.project.commit()
    repo.turn("session-a", "turn-b", ["a.py"], todo=["new todo"], done=["old todo"])
    shown = repo.out("outgoing")
    parts = ["unpushed", "YAML", "Private", "session-a", "turn-b", "new todo", "a.py"]
    assert sorted(parts, key=shown.index) == parts
    assert repo.out("review") == shown
    repo.git("push", "-qu", "origin", "feature")
    assert repo.out("outgoing", "--markdown") == (
        "### Decisions\n\n- use \\*YAML\\* \\<b\\> — \\@everyone reads it\n\n"
        "### Todos opened\n\n- new todo\n\n### Todos closed\n\n- old todo\n"
    )
