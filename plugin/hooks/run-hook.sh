#!/bin/sh
# Runs `postbox` with the given arguments. A missing program must not block the user's prompt.

profile=${CLAUDE_CONFIG_DIR:-$HOME/.claude}

# The hooks of `postbox install` handle the same events.
if grep -qs 'POSTBOX_HOME=.* --hook"' "$profile/settings.json"; then
  exit 0
fi

# The desktop app does not get the PATH of a login shell.
PATH=$PATH:$HOME/.local/bin:$HOME/.cargo/bin:/opt/homebrew/bin:/usr/local/bin
if command -v postbox >/dev/null; then
  exec postbox "$@"
fi

# Claude Code displays a message from these events. `mkdir` succeeds only once.
state_directory=${CLAUDE_PLUGIN_DATA:-$profile/plugins/data/postbox-postbox}
if grep -Eq '"hook_event_name": ?"(SessionStart|UserPromptSubmit)"' &&
  mkdir -p "$state_directory" 2>/dev/null &&
  mkdir "$state_directory/install-notice-shown" 2>/dev/null; then
  echo '{"systemMessage": "Postbox: no mail is delivered until the postbox program is installed. Its installer is on the Releases page of the repository that this plugin came from; /postbox:setup takes you through it."}'
fi
exit 0
