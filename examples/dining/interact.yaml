# A parent state for any behaviour to use: pay attention to something, until patience runs out.
# Whoever uses it adds a child for each kind of encounter, and says where `bored` leads.
behavior: interact

params:
  patience: 5s

vars:
  attentive: false

events:
  bored:

enter: attentive = true
exit: attentive = false

transitions:
  - after: patience
    do: raise bored      # formic: allow unhandled (its user does that)
