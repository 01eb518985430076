-- Where things are, in the pixels of a window of this size.

---@class Plant
---@field x number
---@field y number
---@field radius number

return {
  width = 1280,
  height = 720,
  home = { x = 610, y = 390 },
  ---@type Plant[]
  plants = {
    { x = 130, y = 570, radius = 105 },
    { x = 400, y = 85, radius = 80 },
    { x = 1010, y = 110, radius = 100 },
    { x = 1160, y = 480, radius = 110 },
    { x = 800, y = 665, radius = 66 },
  },
}
