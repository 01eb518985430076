-- Usage: lua tests/lua_module/run.lua AREA...
-- Runs each test of AREA_test.lua twice: with the collector as it comes, and at its most eager.
package.path = "tests/lua_module/?.lua;" .. package.path

local failures = 0
for _, pace in ipairs({ { pause = 200, step = 200 }, { pause = 0, step = 1000 } }) do
  collectgarbage("restart")
  if not jit then collectgarbage("incremental") end
  collectgarbage("setpause", pace.pause)
  collectgarbage("setstepmul", pace.step)
  for _, area in ipairs(arg) do
    local tests, names = require(area .. "_test"), {}
    for name in pairs(tests) do names[#names + 1] = name end
    table.sort(names)
    assert(#names > 0)
    for _, name in ipairs(names) do
      local passed, problem = xpcall(tests[name], debug.traceback)
      if not passed then
        failures = failures + 1
        print(("FAILED %s.%s, with a pause of %d: %s"):format(area, name, pace.pause, problem))
      end
    end
  end
end
require("support").remove_files()
os.exit(failures == 0, true)
