//! Gemini CLI, Copilot CLI, OpenCode, clients with only MCP, and Claude Code's plugin and status
//! line.

mod hooks;
mod install;
mod mcp_only;
mod plugin;
mod real_clients;
mod status_line;
