-- The sentry of ../sentry.yaml, with a function for every enter, update, exit and when.
local min = math.min

---@param speed number
---@return formic.Hook
local function set_speed(speed)
  return function(self) self.speed = speed end
end

---@param effort number
---@return formic.Hook
local function run_with(effort)
  return function(self, dt)
    self.stamina = self.stamina - effort * dt
    self.x = self.x + self.speed * dt
  end
end

---@type formic.Hook
local function sees(self) return self.dist < 20 end

return {
  behavior = "sentry",
  inputs = { dist = 100, hp = 100 },
  vars = { speed = 0, stamina = 100, ammo = 6, x = 0, alerts = 0 },
  initial = "calm",
  states = {
    calm = {
      transitions = { { when = sees, to = "combat" } },
      initial = "idle",
      states = {
        idle = {
          enter = set_speed(0),
          update = function(self, dt) self.stamina = min(self.stamina + 8 * dt, 100) end,
          transitions = { { after = "0.5s", to = "patrol" } },
        },
        patrol = {
          enter = set_speed(1),
          update = run_with(2),
          transitions = { { after = "1s", to = "idle" } },
        },
      },
    },
    combat = {
      enter = function(self) self.alerts = self.alerts + 1 end,
      transitions = {
        { when = function(self) return self.hp < 25 end, to = "flee" },
        { when = function(self) return self.dist > 30 end, to = "search" },
      },
      initial = "chase",
      states = {
        chase = {
          enter = set_speed(4),
          update = run_with(6),
          transitions = { { when = function(self) return self.dist < 5 end, to = "attack" } },
        },
        attack = {
          enter = set_speed(0),
          update = function(self, dt) self.ammo = self.ammo - 16 * dt end,
          transitions = {
            { when = function(self) return self.ammo <= 0 end, to = "reload" },
            { when = function(self) return self.dist > 8 end, to = "chase" },
          },
        },
        reload = {
          exit = function(self) self.ammo = 6 end,
          transitions = { { after = "0.25s", to = "chase" } },
        },
      },
    },
    search = {
      enter = set_speed(2),
      update = function(self, dt) self.x = self.x + self.speed * dt end,
      transitions = { { when = sees, to = "combat" }, { after = "0.75s", to = "calm" } },
    },
    flee = {
      enter = set_speed(6),
      update = function(self, dt) self.x = self.x - self.speed * dt end,
      transitions = { { when = function(self) return self.hp > 60 and self.dist > 15 end, to = "calm" } },
    },
  },
}
