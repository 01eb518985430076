behavior: red_captain
use: captain
members: red
