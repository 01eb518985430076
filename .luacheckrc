-- The Lua code runs on both LuaJIT and Lua 5.4.
std = "luajit+lua54"
max_line_length = 110

files["examples/love"] = {std = "+love"}
