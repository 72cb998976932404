theme: dark
mouse: off
