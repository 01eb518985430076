vars: {heard: 0}
events: {blow: , alarm: {force: float}}
on:
  blow: {do: send alarm(force = 3) to all horn after 1.5s}
  alarm: {do: heard += event.force}
