behavior: red_captain
use: ../../examples/skirmish/captain
members: red
