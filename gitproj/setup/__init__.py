"""Setting up and checking: tracking a project, wiring assistants, and the doctor."""
