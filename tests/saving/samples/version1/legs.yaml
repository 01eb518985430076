inputs: {scared: false}
vars: {seen: 0}
host: {flee: {task: []}, stroll: {task: []}, look: {query: [], returns: float}}
update: seen += look()
tree:
  reactive_selector:
    - sequence: [check: scared, task: flee()]
    - task: stroll()
