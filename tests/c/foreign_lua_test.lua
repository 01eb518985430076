-- Through LuaJIT's FFI, the C library finds that Lua's functions in place of its own.
local ffi = require("ffi")
ffi.cdef([[
  int32_t formic_load(const char* path, uint64_t* program);
  const char* formic_error_message(void);
]])
local formic, program = ffi.load(arg[1]), ffi.new("uint64_t[1]")
assert(formic.formic_load("examples/enemy/twin.yaml", program) == 0)
assert(formic.formic_load("examples/enemy/enemy.lua", program) ~= 0)
assert(ffi.string(formic.formic_error_message()):find("another Lua"))
