behavior: blue_captain
use: captain
members: blue
