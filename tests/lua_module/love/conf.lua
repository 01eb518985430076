-- This folder plays the game of examples/love, with the game's own settings.
-- luacheck: std +love
local game = love.filesystem.getSource() .. "/../../../examples/love/"
package.path = game .. "?.lua;" .. package.path
dofile(game .. "conf.lua")

-- LÖVE's own would wait for a key.
function love.errorhandler(problem)
  print(debug.traceback(problem))
  os.exit(1)
end
