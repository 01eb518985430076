-- Failing an installed module, take the one that was built in this checkout.
package.cpath = package.cpath .. ";" .. love.filesystem.getSource() .. "/../../build/release/lua/5.1/?.so"

function love.conf(settings)
  settings.version = "11.4"
  settings.window.title = "Formic: the ant colony"
  settings.window.width, settings.window.height = 1280, 720
  settings.window.resizable = true
  for _, unused in ipairs({ "audio", "sound", "joystick", "physics", "video" }) do
    settings.modules[unused] = false
  end
end
