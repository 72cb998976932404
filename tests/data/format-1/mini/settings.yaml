notices: command
command: "true"
all-mail: true
