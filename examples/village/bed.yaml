behavior: bed
use: place
