# The terminal's own palette. Yellow and blue are left out: one fades on light
# backgrounds and the other on dark ones. Every other theme starts from this one.
text: default
muted: dim
strong: bold
brand: bold reverse
border: dim
focus: cyan
accent: cyan
key: bold cyan
selected: reverse
row: default
ok: green
stale: red
held: magenta
finding: bold underline red
heading: bold cyan
link: underline cyan
code: magenta
keyword: magenta
string: green
number: red
function: cyan
comment: dim italic
