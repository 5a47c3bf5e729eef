"""Where this user's config and state live. Importing platformdirs would cost each hook half its budget."""

import os
import sys


def _home(part: str, xdg_variable: str, xdg_default: str, windows_variable: str) -> str:
    if moved := os.environ.get("GITPROJ_HOME"):
        return os.path.join(os.path.abspath(os.path.expanduser(moved)), part)
    if sys.platform == "win32":
        return os.path.join(os.environ.get(windows_variable) or os.path.expanduser("~"), "gitproj", part)
    if os.path.isabs(base := os.environ.get(xdg_variable, "")):
        return os.path.join(base, "gitproj")
    if sys.platform == "darwin":
        return os.path.expanduser(f"~/Library/Application Support/gitproj/{part}")
    return os.path.expanduser(f"~/{xdg_default}/gitproj")


def config_path(*parts: str) -> str:
    return os.path.join(_home("config", "XDG_CONFIG_HOME", ".config", "APPDATA"), *parts)


def state_path(*parts: str) -> str:
    return os.path.join(_home("state", "XDG_STATE_HOME", ".local/state", "LOCALAPPDATA"), *parts)
