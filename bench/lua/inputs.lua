-- What the host feeds to the sentries, as in ../sentry_inputs.hpp.
local floor = math.floor
local xor = jit and require("bit").bxor or assert(load("local a, b = ... return a ~ b"))

---@class Inputs
---@field dist number[]
---@field hp number[]
---@field packed {dist: string, hp: string} The same as 32-bit floats.

---The low 32 bits, by steps that are exact in a double.
---@param a integer
---@param b integer
---@return integer
local function multiply(a, b)
  return (floor(a / 65536) * b % 65536 * 65536 + a % 65536 * b) % 4294967296
end

---@param h integer
---@param divisor integer
---@return integer
local function mix(h, divisor)
  return xor(h, floor(h / divisor)) % 4294967296
end

---@param phase integer
---@return number
local function triangle(phase)
  phase = phase % 256
  return (phase < 128 and phase or 255 - phase) + 0.0
end

---@param list number[]
---@return string
local function pack(list)
  if jit then
    local ffi = require("ffi")
    return ffi.string(ffi.new("float[?]", #list, list), 4 * #list)
  end
  local parts = {}
  for first = 1, #list, 100 do
    local last = math.min(first + 99, #list)
    parts[#parts + 1] = string.pack(("f"):rep(last - first + 1), table.unpack(list, first, last))
  end
  return table.concat(parts)
end

---@param count integer
---@return fun(tick: integer): Inputs
return function(count)
  local dist_phase, dist_rate, hp_phase = {}, {}, {}
  for i = 1, count do
    local h = mix(multiply(mix(multiply(i, 2654435761), 32768), 2246822519), 8192)
    dist_phase[i], dist_rate[i], hp_phase[i] = h % 256, 1 + floor(h / 256) % 4, floor(h / 65536)
  end
  local dist, hp = {}, {}
  return function(tick)
    for i = 1, count do
      dist[i], hp[i] = triangle(dist_phase[i] + tick * dist_rate[i]) / 2, triangle(hp_phase[i] + tick)
    end
    return { dist = dist, hp = hp, packed = { dist = pack(dist), hp = pack(hp) } }
  end
end
