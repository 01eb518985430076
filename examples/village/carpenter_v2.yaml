# The patch that ten_minutes.yaml applies in the middle of a job: chairs are now washed at the well before delivery.
behavior: carpenter
use: villager

globals: {forest: vec2, market: agent<market>}
vars: {logs_cut: int, chairs_sold: int, chairs_washed: int}

trees:
  job:
    id: job
    memory: true
    sequence:
      - id: fetch
        sequence:
          - task: walk_to(forest)
          - wait: 3s
          - do: inventory['wood'] += 2; logs_cut += 2
      - id: craft
        retry:                         # a step that failed would end the job, and the job would forget its place
          - do: chosen = best(b in agents(workbench), appeal(b))
          - claim:
              - task: walk_to(chosen.position)
              - do: using = chosen
              - wait: 6s
              - do: inventory['wood'] -= 2; inventory['chair'] += 1
            of: chosen.users
            patience: 2s
            finally: using = none
      - id: wash
        sequence: [task: walk_to(well), wait: 2s, do: chairs_washed += 1]
      - id: deliver
        sequence:
          - task: walk_to(market.position)
          - do: inventory['chair'] -= 1; chairs_sold += 1; send delivery to market
