-- An enemy that chases and attacks. A heavy blow stuns it, and it then goes on where it was.
local function sees(self)
  return self.dist < self.sight
end

return {
  behavior = "enemy",
  params = { sight = 20 },
  inputs = { dist = 100 },
  vars = { hp = 100, speed = 0, blows = { type = "int" } },
  events = { hit = { damage = "float" }, strike = {} },

  on = {
    hit = {
      run = function(self)
        self.hp = self.hp - self.event.damage
        if self.event.damage > 30 then
          self:push("stunned")
        end
      end,
    },
  },

  initial = "idle",
  states = {
    idle = {
      enter = "speed = 0",
      transitions = { { when = sees, to = "chase" } },
    },
    chase = {
      update = function(self, dt)
        self.speed = math.min(self.speed + 8 * dt, 4)
        if self.dist < 2 then
          self:transition("attack")
        elseif not sees(self) then
          self:transition("idle")
        end
      end,
    },
    attack = {
      enter = "speed = 0",
      transitions = {
        { when = "dist > 3", to = "chase" },
        {
          every = "0.5s",
          run = function(self)
            self.blows = self.blows + 1
            self:emit("strike")
          end,
        },
      },
    },
    stunned = {
      update = function(self)
        if self.time_in_state >= 2 then
          self:pop()
        end
      end,
    },
  },
}
