vars: {nails: 0}
states:
  forging:
    tree: {repeat: {sequence: [wait: 0.5s, do: nails += 1]}}
