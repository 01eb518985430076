# Walks up and swings.
behavior: grunt
use: unit

trees:
  fight: {subtree: attack, with: {move: "'swing'"}}
