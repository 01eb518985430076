# Something that one villager uses at a time.
behavior: place
resources: {users: 1}
inputs: {position: vec2}
