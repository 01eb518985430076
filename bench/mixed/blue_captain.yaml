behavior: blue_captain
use: ../../examples/skirmish/captain
members: blue
