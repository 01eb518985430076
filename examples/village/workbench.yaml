behavior: workbench
use: place
